import { NATIVE } from "@hostpack/core";
import { escapeRegExp, type HostFacts, option } from "@hostpack/host-kit";
import type { GeminiBlocks } from "./descriptor";
import { GEMINI_EVENTS, GEMINI_HOOK_SUPPORT } from "./hook-support";
import { GEMINI_TOOLS } from "./tool-names";

const LONGEST_TOOL_NAME = 63;
/** What is left at each end of a longer name. */
const KEPT = 30;

function wholeName(server: string, tool: string): string {
  return `${server}_${tool}`.replace(/^(?:mcp_)?/, "mcp_").replace(/[^\w.:-]/g, "_");
}

function mcpName(server: string, tool: string): string {
  const name = wholeName(server, tool);
  return name.length > LONGEST_TOOL_NAME ? `${name.slice(0, KEPT)}...${name.slice(-KEPT)}` : name;
}

/** Gemini CLI 0.72.0. */
export const facts: HostFacts = {
  command: "gemini",
  title: "Gemini CLI",
  testedVersion: "0.72.0",
  installCommands: ({ source, folder, branch }) => [
    ["extensions", "install", ...(branch ? [source, "--ref", branch] : [folder])],
  ],
  updateCommands: ({ plugin }) => [["extensions", "update", plugin]],
  switchOff: (plugin) => `run \`gemini extensions disable ${plugin}\``,
  // It keeps the user's settings in .env, and the clone of a git source whole.
  ownFiles: /^(?:\.gemini-extension-install\.json$|\.env$|\.git\/)/,
  blocks: {
    agent: option.block<GeminiBlocks["agent"]>({
      model: option.text,
      tools: option.texts,
      temperature: option.number,
      maxTurns: option.wholeNumber,
      timeoutMinutes: option.wholeNumber,
    }),
  },
  // It cuts at 40,000, of which 41 are the tags that it puts around a result.
  maxToolResultLength: 39_959,

  hookSupport: GEMINI_HOOK_SUPPORT,
  fieldReaders: ["changes", "transcript"],
  eventName: (written) => Object.entries(GEMINI_EVENTS).find(([, own]) => own === written)?.[0] ?? written,
  ownEventSees: {
    BeforeModel: "every request to the model",
    BeforeToolSelection: "every request to the model",
    AfterModel: "every reply of the model",
  },
  toolPatterns: { ...GEMINI_TOOLS, mcp: ["mcp_.+"] },

  mcpToolName: (_plugin, server, tool) => mcpName(server, tool),
  mcpPattern: (server, tool) =>
    tool ? escapeRegExp(mcpName(server, tool)) : `${escapeRegExp(wholeName(server, "").slice(0, KEPT))}.+`,
  projectDirSupport: NATIVE,
  // All but those whose names or values look secret.
  serverInheritsEnvironment: true,
};
