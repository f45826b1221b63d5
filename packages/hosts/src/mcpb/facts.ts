import { unsupported } from "@hostpack/core";
import { escapeRegExp, type HostFacts } from "@hostpack/host-kit";

/** From the MCP Bundle format as @anthropic-ai/mcpb 2.1.2 reads it. */
export const facts: HostFacts = {
  title: "Claude Desktop",
  command: "mcpb",
  testedVersion: "MCPB 2.1.2",
  notRun: "hostpack's tests only validate a bundle and start it as its manifest says",
  installCommands: () => [],
  installByHand: ({ plugin, folder }) =>
    `Open the .mcpb file from the release of ${plugin}, or install ${folder} as an unpacked extension`,

  hookSupport: [{ support: unsupported("it runs no hooks") }],
  toolPatterns: {},
  mcpToolName: (_plugin, _server, tool) => tool,
  mcpPattern: (_server, tool) => (tool ? escapeRegExp(tool) : ".+"),
  projectDirSupport: unsupported("a chat has no project folder"),
  serverInheritsEnvironment: false,
  // Its users report this of the built-in Node, which is the default.
  replacesStdio: true,
};
