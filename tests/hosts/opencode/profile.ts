import * as z from "zod";
import { EVENT_RESULTS } from "../../../packages/core/src/index";
import { step } from "../../../packages/testing/src/index";
import { USUAL_CALLS } from "../../hooks/grid-calls";
import type { HostProfile } from "../../support/profile";

/** Settings for a session of OpenCode 1 that goes as one with a user does. */
export const AT_THE_KEYBOARD = { plugin: [new URL("./at-the-keyboard.mjs", import.meta.url).href] };

const todos = (content: string) => ({ todos: [{ content, status: "pending", priority: "low" }] });
const script = (word: string) => ({ code: `return "${word}".toUpperCase() + "-other"` });
const values = { rewrite: z.looseObject({}), allow: z.literal(true) };

/** What is different in OpenCode 2. */
export const version2: Partial<HostProfile> = {
  grid: (site) => ({
    working: { ...USUAL_CALLS, web: step.fetch(`${site}/page`), other: step.raw("execute", script("original")) },
    failing: {
      search: step.search("("),
      web: step.fetch(`${site}/broken`),
      skill: step.raw("skill", { id: "missing" }),
      agent: step.raw("subagent", { agent: "missing", description: "d", prompt: "p" }),
      other: step.raw("execute", { code: 7 }),
    },
    rewrites: {
      edit: { content: "REWRITTEN-edit\n" },
      read: { path: "rewritten.txt" },
      web: { url: `${site}/page?REWRITTEN-web` },
      skill: { id: "kit:rewritten" },
      other: script("rewritten"),
    },
  }),
  modelCalls: {
    skill: ({ id }) => ({ name: "skill", input: { id } }),
    shell: (command) => ({ name: "shell", input: { command } }),
  },
};

export const profile: HostProfile = {
  // The box's entry module takes a hook's own result.
  accepted: (event) =>
    z.strictObject(Object.fromEntries(EVENT_RESULTS[event].map((key) => [key, values[key] ?? z.string()]))).partial(),
  denial: ({ deny, ask }) => deny ?? ask,
  hookEnvironment: ({ project }) => ({ HOSTPACK_PROJECT_DIR: project }),
  grid: (site) => ({
    working: { ...USUAL_CALLS, web: step.fetch(`${site}/page`), other: step.raw("todowrite", todos("ORIGINAL-other")) },
    failing: {
      search: step.search("("),
      web: step.fetch(`${site}/broken`),
      skill: step.raw("skill", { name: "missing" }),
      agent: step.raw("task", { subagent_type: "missing", description: "d", prompt: "p" }),
      other: step.raw("todowrite", { todos: 7 }),
    },
    rewrites: {
      edit: { content: "REWRITTEN-edit\n" },
      read: { filePath: "rewritten.txt" },
      web: { url: `${site}/page?REWRITTEN-web` },
      skill: { name: "kit:rewritten" },
      other: todos("REWRITTEN-other"),
    },
    askingConfig: AT_THE_KEYBOARD,
    askingOnlyAbout: (file) => ({ permission: { "*": "allow", edit: { "*": "allow", [`*${file}`]: "ask" } } }),
  }),

  models: [{ model: "scripted-model" }, { model: "gpt-5.5" }],
  ownOptions: {
    model: "other-model",
    args: ["--agent=build"],
    config: { agent: { build: { prompt: "OWN-PROMPT" } } },
    received: /OWN-PROMPT/,
  },
  modelCalls: {
    skill: ({ id }) => ({ name: "skill", input: { name: id } }),
    shell: (command) => ({ name: "bash", input: { command } }),
  },
  boxes: { opencode: { howToSet: "KIT_REGION" } },
  remoteServer: (url) => ({
    add: ["mcp", "add", "kit", "--url", url, "--header", "Authorization=Bearer {env:KIT_TOKEN}"],
  }),

  tryAgain: /plugins did not finish activating/,
  silentOnBrokenSkills: true,
  deniesWhenHookCrashes: true,
};
