import { emulated, NATIVE, nativeBut } from "@hostpack/core";
import type { Host } from "../host";
import { CODEX_BLOCKS } from "./blocks";
import { codexCli } from "./cli";
import { CODEX_HOOK_SUPPORT } from "./hook-support";

const MAX_SCHEMA_BYTES = 5000;
const spell = (name: string): string => name.replace(/\W/g, "_");

/** Codex 0.177.3. */
export const codex: Host = {
  name: "codex",
  title: codexCli.title,
  box: "codex",
  blocks: CODEX_BLOCKS,
  hookSupport: CODEX_HOOK_SUPPORT,
  ownEvents: [],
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

  toolProblems({ inputSchema }) {
    if (Buffer.byteLength(JSON.stringify(inputSchema)) <= MAX_SCHEMA_BYTES) return [];
    return [
      { option: "the input", support: nativeBut("above about 5,000 bytes it strips the properties' descriptions") },
    ];
  },
};
