import * as z from "zod";
import type { EventName } from "../../../packages/core/src/index";
import { step } from "../../../packages/testing/src/index";
import { USUAL_CALLS } from "../../hooks/grid-calls";
import type { HostProfile } from "../../support/profile";
import { anyText, blocking, context, decided, denialAmong, permission } from "../claude-style-answers";

const sql = (query: string) => ({ description: "A query", query });

export const profile: HostProfile = {
  accepted(event) {
    if (event === "PermissionRequest") return permission;
    const modifiedResult = z.strictObject({ resultType: z.literal("success"), textResultForLlm: anyText });
    const shapes: Partial<Record<EventName, z.ZodRawShape[]>> = {
      PreToolUse: [
        decided("deny"),
        decided("ask"),
        { permissionDecision: z.literal("allow") },
        { modifiedArgs: z.unknown() },
      ],
      PostToolUse: [{ modifiedResult }],
      UserPromptSubmit: [blocking],
      Stop: [blocking],
      SubagentStop: [blocking],
    };
    return z.union([{}, ...(shapes[event] ?? [])].map((shape) => z.strictObject({ ...context, ...shape })));
  },
  denial: denialAmong,
  hookEnvironment: ({ data, project }) => ({ COPILOT_PLUGIN_DATA: data, COPILOT_PROJECT_DIR: project }),
  grid: () => ({
    working: { ...USUAL_CALLS, other: step.raw("sql", sql("select upper('original') || '-other'")) },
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
  }),

  models: [{ model: "scripted-model" }, { model: "gpt-5.4" }],
  ownOptions: {
    model: "gpt-5.4",
    args: ["--allow-all-mcp-server-instructions"],
    config: { includeCoAuthoredBy: false },
    received: /^(?!.*Co-authored-by)/s,
  },
  modelCalls: {
    skill: ({ id }) => ({ name: "skill", input: { skill: id } }),
    shell: (command) => ({ name: "bash", input: { command, description: "Run" } }),
  },
  boxes: { "agent-plugins": { howToSet: "KIT_REGION" } },
  remoteServer: (url) => ({
    add: ["mcp", "add", "--transport", "http", "kit", url, "--header", "Authorization: Bearer ${KIT_TOKEN}"],
  }),

  lacks: ["fetch", "invoke"],
  dropsServerInstructions: true,
  listsUserOnlySkills: true,
  deniesWhenHookCrashes: true,
};
