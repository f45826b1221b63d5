import { step } from "../../packages/testing/src/index";
import type { GridCalls } from "../support/profile";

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

// The quotes keep the word out of the command's own text.
const echo = (word: string) => `echo ${word}"-"shell | tee ran.txt`;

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

export const USUAL_CALLS = {
  read: step.read("original.txt"),
  search: step.search("first-needle"),
  skill: step.skill("original"),
  agent: step.agent({ name: "helper", prompt: "Help.", steps: [step.say("ORIGINAL-agent")] }),
};

export function gridCalls(own: GridCalls): GridCalls {
  return {
    ...own,
    working: { ...COMMON.working, ...own.working },
    failing: { ...COMMON.failing, ...own.failing },
    rewrites: { ...COMMON.rewrites, ...own.rewrites },
  };
}
