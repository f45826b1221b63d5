import * as z from "zod";
import { step } from "../../../packages/testing/src/index";
import { USUAL_CALLS } from "../../hooks/grid-calls";
import type { HostProfile } from "../../support/profile";
import { context, decided, denialAmong, envelope, input, shared } from "../claude-style-answers";

export const profile: HostProfile = {
  accepted(event) {
    if (event === "PostToolUse") return envelope(event, [context], true);
    if (event !== "PreToolUse") return shared(event);
    return envelope(event, [
      decided("deny"),
      { ...context, permissionDecision: z.literal("allow"), updatedInput: input },
      context,
    ]);
  },
  denial: ({ hookSpecificOutput }) => denialAmong(hookSpecificOutput),
  hookEnvironment: ({ data }) => ({ PLUGIN_DATA: data, CLAUDE_PROJECT_DIR: "/inherited" }),
  grid: (site) => ({
    working: {
      // It reads, searches and loads skills through the shell, and cannot fetch. The grid shows that this still holds.
      ...USUAL_CALLS,
      agent: step.agent({ prompt: "Help.", steps: [step.say("ORIGINAL-agent")] }),
      web: step.fetch(`${site}/page`),
      other: step.raw("view_image", { path: "dot.png" }),
    },
    failing: {},
    rewrites: {
      edit: { command: "*** Begin Patch\n*** Add File: edited.txt\n+REWRITTEN-edit\n*** End Patch\n" },
      agent: { message: "REWRITTEN-agent" },
      other: { path: "REWRITTEN-other.png" },
    },
    // In its read-only sandbox it asks about a command only when the model wants out of it.
    prompting: {
      shell: step.raw("exec_command", {
        cmd: 'echo ORIGINAL"-"shell | tee ran.txt',
        sandbox_permissions: "require_escalated",
        justification: "To write",
      }),
    },
  }),

  models: [{ model: "gpt-5.5" }, { model: "gpt-6.3-astra", showsToolsAsCode: true }],
  ownOptions: {
    model: "gpt-6.3-astra",
    args: ["--disable", "omit_skill_descriptions"],
    config: { developer_instructions: "EXTRA" },
    received: /EXTRA/,
  },
  modelCalls: {
    skill: ({ path }) => ({ name: "exec_command", input: { cmd: `sed -n '1,200p' '${path}'` } }),
    shell: (cmd) => ({ name: "exec_command", input: { cmd } }),
  },
  boxes: {
    codex: { howToSet: "KIT_REGION" },
    "agent-plugins": { howToSet: "To set it, put", withholdsVariables: true },
  },
  remoteServer: (url) => ({ add: ["mcp", "add", "kit", "--url", url, "--bearer-token-env-var", "KIT_TOKEN"] }),

  lacks: ["fetch", "named agent"],
  skillListing: /^- kit:hello: \(file:/,
  defersTools: true,
};
