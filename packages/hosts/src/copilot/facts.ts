import { emulated } from "@hostpack/core";
import type { HostFacts } from "@hostpack/host-kit";
import { option } from "@hostpack/host-kit";
import type { CopilotBlocks } from "./block-types";
import { COPILOT_HOOK_SUPPORT } from "./hook-support";
import { COPILOT_TOOLS } from "./tool-names";

const { text, texts } = option;
const RENAMED_EVENTS = new Map([
  ["userPromptSubmitted", "UserPromptSubmit"],
  ["agentStop", "Stop"],
]);
const spell = (name: string): string => name.replace(/[^\w-]/g, "-");
const name = option.matching(/^[a-z\d][\w.-]*$/i, "it names a file, so it has only letters, digits, _, . and -");
const described = option.block<CopilotBlocks["skill"]>({ name, description: text });

/** Copilot CLI 1.0.102. */
export const facts: HostFacts = {
  command: "copilot",
  title: "Copilot CLI",
  testedVersion: "1.0.102",
  oldest: { version: "1.0.81", before: "Older versions install the plugin and run none of its hooks." },
  installCommands: ({ source, marketplace, plugin }) => [
    ["plugin", "marketplace", "add", source],
    ["plugin", "install", `${plugin}@${marketplace}`],
  ],
  switchOff: (plugin) => `run \`copilot plugin disable ${plugin}\``,
  updateCommands: ({ marketplace, plugin }) => [
    ["plugin", "marketplace", "update", marketplace],
    ["plugin", "update", `${plugin}@${marketplace}`],
  ],
  // It takes each event under a camelCase name too.
  eventName: (written) => RENAMED_EVENTS.get(written) ?? written.charAt(0).toUpperCase() + written.slice(1),
  ownEventSees: { UserPromptTransformed: "every prompt", PreMcpToolCall: "the input of every MCP tool call" },
  // It leaves no mark where it cuts.
  maxContextLength: (event) => (event === "PostToolUse" ? 10_240 : undefined),
  maxToolResultLength: 20_480,
  serverInheritsEnvironment: true,
  blocks: {
    skill: described,
    command: described,
    agent: option.block<CopilotBlocks["agent"]>({ name, description: text, model: text, tools: texts }),
  },
  hookSupport: COPILOT_HOOK_SUPPORT,
  fieldReaders: ["changes", "transcript", "lastMessage"],

  toolPatterns: { ...COPILOT_TOOLS, mcp: [".+-.+"] },

  mcpToolName: (_plugin, server, tool) => spell(`${server}-${tool}`),
  mcpPattern: (server, tool) => `${spell(server)}-${tool ? spell(tool) : ".+"}`,
  maxToolNameLength: 64,
  // Seen in Copilot CLI 1.0.102.
  ignoresResources: "it never asks a server for its resources",
  projectDirSupport: emulated("a hook tells the tool the project's folder"),
  sessionSupport: emulated("a hook tells the tool which session calls it"),
};
