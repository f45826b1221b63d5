// What is true of Qwen Code 0.24.4.
import { emulated, escapeRegExp, NATIVE, nativeBut, option, unsupported } from "hostpack/host";
import { TOOLS } from "./runtime.js";

const LONGEST_TOOL_NAME = 63;
/** What is left of a name beside its hash. */
const KEPT = LONGEST_TOOL_NAME - 8;

const NEEDS_TERMINAL = {
  support: nativeBut("it has no effect in a run without a terminal"),
  untested: "the tests run Qwen Code without a terminal",
};

/** @param {string} name */
const spell = (name) => name.replace(/[^\w-]/g, "_");

/**
 * A name that is too long or has other characters is cut and given an FNV-1a hash. A guard must know that name too.
 * @param {string} server
 * @param {string} tool
 */
function mcpName(server, tool) {
  const name = `mcp__${server}__${tool}`;
  if (name.length <= LONGEST_TOOL_NAME && name === spell(name)) return name;
  const hash = name.split("").reduce((sum, unit) => Math.imul(sum ^ unit.charCodeAt(0), 0x01000193), 0x811c9dc5);
  return `${spell(name).slice(0, KEPT)}_${(hash >>> 0).toString(36).padStart(7, "0")}`;
}

/** @type {import("hostpack/host").HostFacts} */
export const facts = {
  title: "Qwen Code",
  command: "qwen",
  testedVersion: "0.24.4",
  installCommands: ({ source, branch, folder }) => [
    ["extensions", "install", ...(branch ? [source, "--ref", branch] : [folder])],
  ],
  updateCommands: ({ plugin }) => [["extensions", "update", plugin]],
  ownFiles: /^\.qwen-extension-install\.json$/,
  blocks: { agent: option.block({ model: option.text, tools: option.texts }) },

  toolPatterns: { ...TOOLS, mcp: ["mcp__.*"] },
  mcpToolName: (_plugin, server, tool) => mcpName(server, tool),
  mcpPattern: (server, tool) =>
    tool ? escapeRegExp(mcpName(server, tool)) : `${spell(`mcp__${server}__`).slice(0, KEPT)}.+`,
  projectDirSupport: NATIVE,
  serverInheritsEnvironment: true,
  hidesUserSkills: true,

  // Whatever is not listed here is native.
  hookSupport: [
    { events: ["SessionEnd"], ...NEEDS_TERMINAL },
    { events: ["UserPromptSubmit"], results: ["deny"], support: nativeBut("without a terminal it prints no reason") },
    { results: ["ask"], support: nativeBut("without a terminal the call is denied") },
    { results: ["allow"], ...NEEDS_TERMINAL },
    { events: ["PermissionRequest"], ...NEEDS_TERMINAL },
    { events: ["PreToolUse"], results: ["rewrite"], support: unsupported("it runs the original call") },
    { events: ["PreToolUse", "SubagentStart"], results: ["context"], support: unsupported("it drops the text") },
    {
      results: ["replaceOutput"],
      support: emulated("the hook stops the tool, and its reason takes the place of the result"),
    },
    { results: ["message"], support: NATIVE, untested: NEEDS_TERMINAL.untested },
    { kinds: ["web"], support: NATIVE, untested: "the driver has no step for its web tools" },
    { events: ["PreCompact", "PostCompact"], support: NATIVE, untested: "the driver cannot make it compact" },
  ],
};
