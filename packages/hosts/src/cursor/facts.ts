import { NATIVE } from "@hostpack/core";
import { escapeRegExp, type HostFacts, option } from "@hostpack/host-kit";
import type { CursorBlocks } from "./descriptor";
import { CURSOR_HOOK_SUPPORT } from "./hook-support";
import { CURSOR_EVENTS, LOCAL_PLUGINS, SOURCE_FILE } from "./layout";
import { CURSOR_TOOLS, MCP_PREFIX } from "./tool-names";

/** The events that hostpack has no name for, each with what a hook on it is told. */
export const OTHER_EVENTS: Readonly<Record<string, string>> = {
  beforeShellExecution: "every shell command",
  afterShellExecution: "every shell command and its output",
  beforeMCPExecution: "the input of every MCP tool call",
  afterMCPExecution: "the input and result of every MCP tool call",
  beforeReadFile: "the text of every file that the agent reads",
  afterFileEdit: "every edit",
  beforeTabFileRead: "the text of every file that Tab reads",
  afterTabFileEdit: "every edit that Tab makes",
  afterAgentResponse: "every answer of the agent",
  afterAgentThought: "the agent's reasoning",
  workspaceOpen: "each workspace that is opened",
};

/** From the payloads of Cursor's SDK 1.5.3, from its published schemas and from its docs. */
export const facts: HostFacts = {
  title: "Cursor",
  command: "cursor",
  testedVersion: "SDK 1.5.3",
  notRun: "hostpack is tested against its recorded payloads and published schemas only",
  installCommands: () => [],
  installByHand: ({ source, plugin, folder }) =>
    `Import ${source} as a team marketplace in Cursor's dashboard, or clone it and copy ${folder} to ~/${LOCAL_PLUGINS}/${plugin}`,
  switchOff: (plugin) => `disable ${plugin} among the plugins in its settings`,
  ownFiles: new RegExp(`^${escapeRegExp(SOURCE_FILE)}$`),
  blocks: {
    agent: option.block<CursorBlocks["agent"]>({ model: option.text, readonly: option.flag, background: option.flag }),
  },
  hidesUserSkills: true,

  hookSupport: CURSOR_HOOK_SUPPORT,
  fieldReaders: ["changes"],
  eventName: (written) => Object.keys(CURSOR_EVENTS).find((event) => CURSOR_EVENTS[event] === written) ?? written,
  ownEventSees: OTHER_EVENTS,
  toolPatterns: { ...CURSOR_TOOLS, mcp: [`${MCP_PREFIX}.+`] },

  // A hook is told no server's name.
  mcpToolName: (_plugin, _server, tool) => MCP_PREFIX + tool,
  mcpPattern: (_server, tool) => MCP_PREFIX + (tool ? escapeRegExp(tool) : ".+"),
  projectDirSupport: NATIVE,
  serverInheritsEnvironment: false,
};
