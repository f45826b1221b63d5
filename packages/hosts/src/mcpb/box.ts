import { type Hook, isScopedTo, type Plugin } from "@hostpack/core";
import { type Box, isToolReference, type Packing, serveResources, serveTools } from "@hostpack/host-kit";
import { MANIFEST } from "./layout";
import { bundleManifest } from "./manifest";

/** Whether, in a host with hooks, this one is given the calls of any of these tools. */
function watchesTools({ event, tools: selectors }: Hook, { tools, server }: Plugin): boolean {
  if (!/ToolUse|^PermissionRequest$/.test(event)) return false;
  return tools.some(({ name }) =>
    (selectors ?? ["mcp"]).some((each) => {
      if (typeof each === "string") return each === "mcp";
      return isToolReference(each) ? each.name === name : each.server === server.name && (each.tool ?? name) === name;
    }),
  );
}

/** Any other hook loses nothing but its own effect. Without these, the tools that are in the bundle act differently. */
function warnOfUnwatchedTools(packing: Packing): void {
  for (const hook of packing.wholePlugin.hooks) {
    if (!isScopedTo("mcpb", hook) || !watchesTools(hook, packing.plugin)) continue;
    const message = `Claude Desktop runs the plugin's tools without the hook ${hook.name}, which sees their calls in other hosts.`;
    const fix =
      'Do that work in the tools themselves, or scope the tools or the hook with hosts: [...] without "mcpb".';
    packing.warn("hook-bypassed", hook.file, message, fix);
  }
}

export const mcpbBox: Box = {
  name: "mcpb",
  manifestPath: MANIFEST,
  serverOnly: true,
  archiveExtension: "mcpb",
  runtimeName: (_plugin, { name }) => name,

  emit: {
    tool: serveTools,
    resource: serveResources(),
    // The manifest declares the settings.
    settings() {},
  },
  finish(packing) {
    const { plugin } = packing;
    // A part that failed to load has been reported already.
    if (!packing.hasServer && !plugin.unloaded.length) {
      const message = "An MCP Bundle holds only tools and resources, and the plugin has none for it.";
      packing.error("option-invalid", plugin.configFile, message, "Add one, or take mcpb out of boxes.");
    }
    warnOfUnwatchedTools(packing);
    packing.addJson(MANIFEST, bundleManifest(packing));
  },
};
