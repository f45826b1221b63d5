import { emulated, NATIVE, nativeBut } from "@hostpack/core";
import type { HostFacts } from "@hostpack/host-kit";
import { CODEX_BLOCKS } from "./blocks";
import { CODEX_HOOK_SUPPORT } from "./hook-support";

const MAX_SCHEMA_BYTES = 5000;
const spell = (name: string): string => name.replace(/\W/g, "_");

/** Codex 0.177.3. */
export const facts: HostFacts = {
  command: "codex",
  title: "Codex",
  testedVersion: "0.177.3",
  oldest: { version: "0.149.0", before: "Older versions are untested." },
  installCommands: ({ source, marketplace, plugin }) => [
    ["plugin", "marketplace", "add", source],
    ["plugin", "add", `${plugin}@${marketplace}`],
  ],
  switchOff: (plugin) => `open /plugins and turn ${plugin} off`,
  updateCommands: ({ marketplace }) => [["plugin", "marketplace", "upgrade", marketplace]],
  // In 0.177.3 an approval covers the whole plugin folder, so any new version voids it.
  approveHooksWith: "/hooks",
  commandStandIn: "it becomes a skill when the plugin is installed",
  ownEventSees: { PostModelRequest: "each request's status and token use" },
  hidesUserSkills: true,
  // It cuts the middle out at about 48,000 bytes, with its own wrapping. The box lifts its cap on a hook's context.
  maxToolResultLength: 47_000,
  hookCondition:
    "Codex skips hooks until the user first approves them. After an update, each guard blocks every call that it matches until the user approves again.",
  serverInheritsEnvironment: false,
  blocks: CODEX_BLOCKS,
  cosmeticHookOptions: ["statusMessage"],
  hookSupport: CODEX_HOOK_SUPPORT,
  fieldReaders: ["changes", "transcript"],

  toolPatterns: {
    shell: ["Bash"],
    edit: ["apply_patch"],
    agent: [".*spawn_agent"],
    mcp: ["mcp__.*"],
    read: [],
    search: [],
    web: [],
    skill: [],
  },
  // It never restarts a server, lets a user's server of the same name answer instead, and fails a tool hook over a
  // field that the event lacks, so such a hook could not tell whether it runs in a subagent.
  residentSupport: () => emulated("it runs as a process, which is safer there than a server that is never restarted"),
  mcpToolName: (_plugin, server, tool) => spell(`mcp__${server}__${tool}`),
  mcpPattern: (server, tool) => `mcp__${spell(server)}__${tool ? spell(tool) : ".+"}`,
  maxToolNameLength: 128,
  projectDirSupport: NATIVE,
  sessionSupport: NATIVE,

  toolProblems({ inputSchema }) {
    if (Buffer.byteLength(JSON.stringify(inputSchema)) <= MAX_SCHEMA_BYTES) return [];
    return [
      { option: "the input", support: nativeBut("above about 5,000 bytes it strips the properties' descriptions") },
    ];
  },
};
