import * as z from "zod";
import { EVENT_RESULTS } from "../../../packages/core/src/index";
import { step } from "../../../packages/testing/src/index";
import { USUAL_CALLS } from "../../hooks/grid-calls";
import type { HostProfile } from "../../support/profile";

const script = (word: string) => ({ code: `return "${word}".toUpperCase() + "-other"` });

export const profile: HostProfile = {
  // The box's extension takes a hook's own result.
  accepted: (event) =>
    z
      .strictObject(
        Object.fromEntries(
          EVENT_RESULTS[event].map((key) => [
            key,
            key === "rewrite" ? z.looseObject({}) : key === "allow" ? z.literal(true) : z.string(),
          ]),
        ),
      )
      .partial(),
  denial: ({ deny }) => deny,
  hookEnvironment: () => ({}),
  grid: () => ({
    askingArgs: ["--exclude-tools", "none"],
    working: { ...USUAL_CALLS, other: step.raw("codemode", script("original")) },
    failing: { search: step.search("("), other: step.raw("codemode", { code: "throw new Error()" }) },
    rewrites: { edit: { content: "REWRITTEN-edit\n" }, read: { path: "rewritten.txt" }, other: script("rewritten") },
  }),

  models: [{ model: "scripted-model" }],
  ownOptions: {
    model: "other-model",
    args: ["--append-system-prompt", "OWN-ARGUMENT"],
    config: { defaultTools: ["+ls"] },
    received: /(?=.*OWN-ARGUMENT)(?=.*- ls: )/s,
  },
  modelCalls: {
    skill: ({ path }) => ({ name: "read", input: { path } }),
    shell: (command) => ({ name: "bash", input: { command } }),
  },
  boxes: { pi: { howToSet: "KIT_REGION" } },
  remoteServer: (url) => ({
    add: ["mcp", "add", "kit", "--url", url, "--bearer-token-env-var", "KIT_TOKEN", "--exposure", "direct"],
  }),

  lacks: ["fetch", "named agent", "subagents"],
  silentOnBrokenSkills: true,
  deniesWhenHookCrashes: true,
};
