import type { HostName, JsonObject, ToolKind } from "../../packages/core/src/index";
import { type Step, step } from "../../packages/testing/src/index";

type ByKind<T> = Partial<Record<ToolKind, T>>;

const DOT = Buffer.from(
  "iVBORw0KGgoAAAANSUhEUgAAAAEAAAABCAYAAAAfFcSJAAAADUlEQVR42mNk+M9QDwADhgGAWjR9awAAAABJRU5ErkJggg==",
  "base64",
);

export const PROJECT_FILES = {
  "dot.png": DOT,
  "original.txt": "ORIGINAL-read\n",
  "rewritten.txt": "REWRITTEN-read\n",
  "ORIGINAL-search.txt": "first-needle\n",
  "REWRITTEN-search.txt": "second-needle\n",
};

export interface GridCalls {
  /** Where the host lets it, the result holds `ORIGINAL-<kind>`. */
  working: ByKind<Step>;
  failing: ByKind<Step>;
  /** Each makes the working call produce `REWRITTEN-<kind>`. */
  rewrites: ByKind<JsonObject>;
}

// The quotes keep the word out of the command's own text.
const echo = (word: string) => `echo ${word}"-"shell | tee ran.txt`;
const sql = (query: string) => ({ description: "A query", query });

const COMMON: GridCalls = {
  working: {
    shell: step.shell(echo("ORIGINAL")),
    edit: step.write("edited.txt", "ORIGINAL-edit\n"),
    mcp: step.tool("echo", { word: "original", kept: "mcp" }),
  },
  failing: {
    // It also sets up what the later calls fail on, past the host's own checks of their input.
    shell: step.shell("ln -s gone/deeper dangling; git init -q; ls missing"),
    edit: step.write("dangling/inside.txt", "x"),
    read: step.read("missing.txt"),
    mcp: step.tool("echo", { word: "fail", kept: "mcp" }),
  },
  rewrites: {
    shell: { command: echo("REWRITTEN") },
    search: { pattern: "second-needle" },
    agent: { prompt: "REWRITTEN-agent" },
    mcp: { word: "rewritten" },
  },
};

const WITH_OWN_TOOLS = {
  read: step.read("original.txt"),
  search: step.search("first-needle"),
  skill: step.skill("original"),
  agent: step.agent({ name: "helper", prompt: "Help.", steps: [step.say("ORIGINAL-agent")] }),
};

function ownCalls(host: HostName, site: string): GridCalls {
  const byHost: Record<HostName, GridCalls> = {
    claude: {
      working: {
        ...WITH_OWN_TOOLS,
        web: step.fetch(`${site}/page`),
        other: step.raw("CronCreate", { cron: "1 1 1 1 *", prompt: "Later." }),
      },
      failing: {
        search: step.search("("),
        web: step.fetch(`${site}/broken`),
        agent: step.raw("Agent", { subagent_type: "missing", description: "d", prompt: "p" }),
        skill: step.raw("Skill", { skill: "kit:broken" }),
        other: step.raw("EnterWorktree", { name: "tree" }),
      },
      rewrites: {
        edit: { content: "REWRITTEN-edit\n" },
        read: { file_path: "rewritten.txt" },
        web: { prompt: "REWRITTEN-web" },
        skill: { skill: "kit:rewritten" },
        other: { prompt: "REWRITTEN-other" },
      },
    },
    codex: {
      working: {
        agent: step.agent({ prompt: "Help.", steps: [step.say("ORIGINAL-agent")] }),
        other: step.raw("view_image", { path: "dot.png" }),
      },
      failing: {},
      rewrites: {
        edit: { command: "*** Begin Patch\n*** Add File: edited.txt\n+REWRITTEN-edit\n*** End Patch\n" },
        agent: { message: "REWRITTEN-agent" },
        other: { path: "REWRITTEN-other.png" },
      },
    },
    copilot: {
      working: { ...WITH_OWN_TOOLS, other: step.raw("sql", sql("select upper('original') || '-other'")) },
      failing: {
        search: step.search("("),
        skill: step.raw("skill", { skill: "missing" }),
        agent: step.raw("task", { agent_type: "missing", name: "n", description: "d", prompt: "p", mode: "sync" }),
        other: step.raw("sql", sql("select from")),
      },
      rewrites: {
        edit: { file_text: "REWRITTEN-edit\n" },
        read: { path: "rewritten.txt" },
        skill: { skill: "rewritten" },
        other: sql("select upper('rewritten') || '-other'"),
      },
    },
  };
  return byHost[host];
}

export function gridCalls(host: HostName, site: string): GridCalls {
  const own = ownCalls(host, site);
  return {
    working: { ...COMMON.working, ...own.working },
    failing: { ...COMMON.failing, ...own.failing },
    rewrites: { ...COMMON.rewrites, ...own.rewrites },
  };
}
