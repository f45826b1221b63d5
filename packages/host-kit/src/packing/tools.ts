import type { Bin } from "@hostpack/core";
import { emulated, isScopedTo, type JsonObject, type Plugin, someOf, type Tool } from "@hostpack/core";
import type { Box } from "../box";
import { reportOverCap } from "./caps";
import type { Packing } from "./packing";
import { resourceListing } from "./resources";
import { reportStateInTools } from "./state";

/** The `tool` emitter for a host that starts the plugin's server. It checks each tool against the host's limits. */
export function serveTools(tools: readonly Tool[], packing: Packing): void {
  const { plugin, host } = packing;
  const { maxToolNameLength = Number.POSITIVE_INFINITY } = host;
  const { length } = toolListing(plugin).instructions ?? "";
  reportOverCap(packing, plugin.configFile, "The text of server.instructions", length, host.maxInstructionsLength);
  reportStateInTools(packing);
  const taken = new Map<string, Tool>();
  // A host's limits are checked in its own box. In a box that it joins, they apply only if its own is not built.
  const binding = host.box === packing.box.name || !plugin.boxes.includes(host.box);
  for (const tool of tools.filter((each) => isScopedTo(host.name, each))) {
    const fullName = host.mcpToolName(plugin.name, plugin.server.name, tool.name);
    const twin = taken.get(fullName);
    taken.set(fullName, tool);
    if (twin && binding) {
      const message = `${host.title} calls both ${twin.name} and ${tool.name} "${fullName}".`;
      packing.error("tool-name-rejected", tool.file, message, "Rename one of them.");
    }
    if (fullName.length > maxToolNameLength && binding) {
      const message = `In ${host.title} the tool's full name, ${fullName}, has ${fullName.length} characters; the limit is ${maxToolNameLength}.`;
      packing.error("tool-name-rejected", tool.file, message, "Shorten the tool's name, or server.name in the config.");
    }
    reportOverCap(
      packing,
      tool.file,
      `The description of ${tool.name}`,
      tool.description.length,
      host.maxToolDescriptionLength,
    );
    for (const { support, option } of host.toolProblems?.(tool) ?? []) {
      packing.report(tool, support, { option, essential: true });
    }
    if (tool.needs.includes("projectDir")) {
      packing.report(tool, host.projectDirSupport, { option: "the need for projectDir", essential: true });
    }
  }
}

/** The `bin` emitter for a host that does not put `bin/` on PATH. */
export function binsByPath(bins: readonly Bin[], packing: Packing): void {
  for (const bin of bins) packing.report(bin, emulated("it is not on PATH, so ref.bin gives its path"));
}

/** `server/tools.json`: the server's instructions and its lists of tools and resources. */
export function toolListing(
  plugin: Plugin,
  box?: Pick<Box, "toolFields">,
): { instructions?: string; tools: JsonObject[] } {
  const lists = { Tools: plugin.tools.map(({ name }) => name), Resources: plugin.resources.map(({ uri }) => uri) };
  const listed = Object.entries(lists).flatMap(([what, all]) => (all.length ? `${what}: ${someOf(all, 20)}.` : []));
  const tools = plugin.tools.map((tool) => ({
    name: tool.name,
    title: tool.title,
    description: tool.description,
    inputSchema: tool.inputSchema,
    outputSchema: tool.outputSchema,
    annotations: {
      readOnlyHint: tool.effect === "read-only",
      destructiveHint: tool.effect === "destructive",
      idempotentHint: tool.idempotent,
      openWorldHint: tool.openWorld,
    },
    ...box?.toolFields?.(tool),
  }));
  return {
    instructions: listed.length ? (plugin.server.instructions ?? [plugin.description, ...listed].join(" ")) : undefined,
    tools,
    ...resourceListing(plugin),
  };
}
