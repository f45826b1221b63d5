import type { DecodedEvent, HookCodec, HookFacts } from "@hostpack/core";

/** Whether the hook's `tools` cover this call. For a guard it throws when that cannot be told, so that the call is denied. */
export function isWanted(codec: HookCodec, facts: HookFacts, { tool, event }: DecodedEvent): boolean {
  const { kinds, mcpPattern, mcpTools = {} } = facts;
  if (!tool || !kinds || kinds.includes(tool.kind)) return true;
  if (mcpPattern && new RegExp(mcpPattern).test(tool.name)) return true;
  // A host that we did not build for spells the name in its own way.
  if (
    tool.kind === "mcp" &&
    Object.values(mcpTools).some(([server, name]) => server === tool.server && name === tool.tool)
  )
    return true;
  if (!facts.hasMatcher || !facts.onFailure || (codec.knows?.(tool, event) ?? tool.kind !== "other")) return false;
  throw new Error(
    `it does not know the tool ${tool.name}, and so cannot judge this call. Update the plugin, or switch it off in this program`,
  );
}
