import * as z from "zod";
import { step } from "../../../packages/testing/src/index";
import { USUAL_CALLS } from "../../hooks/grid-calls";
import type { HostProfile } from "../../support/profile";
import { writeFiles } from "../../support/project";
import { context, decided, denialAmong, envelope, input, shared } from "../claude-style-answers";

export const profile: HostProfile = {
  accepted(event) {
    if (event === "PostToolUse") return envelope(event, [{ ...context, updatedToolOutput: z.unknown() }, context]);
    if (event !== "PreToolUse") return shared(event);
    return envelope(event, [
      decided("deny"),
      decided("ask"),
      { ...context, permissionDecision: z.literal("allow") },
      { ...context, updatedInput: input.optional() },
    ]);
  },
  denial: ({ hookSpecificOutput }) => denialAmong(hookSpecificOutput),
  hookEnvironment: ({ data, project }) => ({ CLAUDE_PLUGIN_DATA: data, CLAUDE_PROJECT_DIR: project }),
  grid: (site) => ({
    working: {
      ...USUAL_CALLS,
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
    askingConfig: { permissions: { ask: ["Read", "Grep", "Skill", "Agent", "CronCreate", "WebFetch"] } },
  }),

  models: [{ model: "claude-opus-5-6" }],
  ownOptions: {
    model: "claude-haiku-4-5",
    args: ["--append-system-prompt", "EXTRA"],
    config: { language: "Frisian" },
    received: /(?=.*EXTRA)(?=.*Frisian)/s,
  },
  modelCalls: {
    skill: ({ id }) => ({ name: "Skill", input: { skill: id } }),
    shell: (command) => ({ name: "Bash", input: { command } }),
  },
  boxes: { claude: { howToSet: "/plugin configure kit" } },
  storeSettings: (sandbox, input) => sandbox.exec(["plugin", "configure", "kit@kit", "--values-stdin"], { input }),
  trustProject: ({ home, project }) =>
    writeFiles(home, {
      ".claude/.claude.json": JSON.stringify({ projects: { [project]: { hasTrustDialogAccepted: true } } }),
    }),
  remoteServer: (url) => ({
    add: [
      "mcp",
      "add",
      "--transport",
      "http",
      "--scope",
      "user",
      "kit",
      url,
      "--header",
      "Authorization: Bearer ${KIT_TOKEN}",
    ],
    allow: ["--allowedTools", "mcp__kit"],
  }),

  schemaKey: "input_schema",
  defersTools: true,
  silentOnBrokenSkills: true,
  runsSkillCommandsAnywhere: true,
};
