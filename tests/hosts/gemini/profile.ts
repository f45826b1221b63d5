import path from "node:path";
import * as z from "zod";
import { step } from "../../../packages/testing/src/index";
import { USUAL_CALLS } from "../../hooks/grid-calls";
import type { HostProfile } from "../../support/profile";
import { tempFolder, writeFiles } from "../../support/project";
import { anyText, context, input } from "../claude-style-answers";

/** Without a terminal it offers no tool that always needs approval. A rule for calls that never come keeps them offered. */
function offeringAllTools() {
  const folder = tempFolder();
  const tools = ["run_shell_command", "write_file", "activate_skill", "mcp_kit_echo"];
  const rule = (tool: string) =>
    `[[rule]]\ntoolName = "${tool}"\nargsPattern = "no-such-call"\ndecision = "allow"\npriority = 100\n`;
  writeFiles(folder, { "offer.toml": tools.map(rule).join("") });
  return ["--policy", path.join(folder, "offer.toml")];
}

const topic = (title: string) => ({ title, summary: title, strategic_intent: title });

export const profile: HostProfile = {
  accepted: () =>
    z.strictObject({
      decision: z.enum(["deny", "block"]).optional(),
      reason: anyText.optional(),
      systemMessage: anyText.optional(),
      hookSpecificOutput: z.strictObject({ ...context, tool_input: input.optional() }).optional(),
    }),
  denial: ({ decision, reason }) => decision && reason,
  noOpinion: "{}",
  hookEnvironment: ({ project }) => ({ GEMINI_PROJECT_DIR: project }),
  grid: (site) => ({
    working: {
      ...USUAL_CALLS,
      // The scripted model answers the search with its query.
      web: step.raw("google_web_search", { query: "ORIGINAL-web" }),
      other: step.raw("update_topic", topic("ORIGINAL-other")),
    },
    failing: {
      edit: step.edit("missing.txt", "old", "new"),
      search: step.raw("list_directory", { dir_path: "original.txt" }),
      web: step.raw("web_fetch", { prompt: `${site}/broken` }),
      skill: step.raw("activate_skill", { name: "missing" }),
      agent: step.agent({ name: "helper", steps: Array(31).fill(step.raw("no_such_tool", {}, { force: true })) }),
      other: step.raw("read_background_output", { pid: 0 }),
    },
    rewrites: {
      edit: { content: "REWRITTEN-edit\n" },
      read: { file_path: "rewritten.txt" },
      web: { query: "REWRITTEN-web" },
      skill: { name: "rewritten" },
      other: topic("REWRITTEN-other"),
    },
    askingArgs: offeringAllTools(),
    compacting: step.prompt("/compress"),
  }),

  models: [{ model: "gemini-3.5-flash" }],
  ownOptions: { model: "gemini-2.5-pro", received: /Gemini CLI/ },
  modelCalls: {
    skill: ({ id }) => ({ name: "activate_skill", input: { name: id } }),
    shell: (command) => ({ name: "run_shell_command", input: { command } }),
  },
  boxes: { gemini: { howToSet: "gemini extensions config kit" } },
  storeSettings: (sandbox, json) =>
    sandbox.exec(["extensions", "config", "kit", "KIT_TEAM"], { input: `${JSON.parse(json).team}\n` }),
  remoteServer: (url) => ({
    add: ["mcp", "add", "--transport", "http", "kit", url, "--header", "Authorization: Bearer ${KIT_TOKEN}"],
  }),

  lacks: ["fetch"],
  schemaKey: "parametersJsonSchema",
  printsMessages: true,
  clonesDefaultBranchFirst: true,
  listsUserOnlySkills: true,
  runsSkillCommandsAnywhere: true,
};
