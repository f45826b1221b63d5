import type { Payload } from "@hostpack/core";
import type { Handler, NeutralCall } from "@hostpack/host-kit/testing";
import { parseRule } from "../permission-rules";

const TASK = { task_id: "1", task_subject: "Sample", task_description: "A task." };

/** With the fields that Claude Code 2.1.358 sends. A matcher is tried on the first. */
export const ownSamples: Record<string, Payload[]> = {
  Notification: ["permission_prompt", "idle_prompt"].map((type) => ({ notification_type: type, message: "Sample." })),
  Setup: [{ trigger: "init" }],
  TaskCreated: [TASK],
  TaskCompleted: [TASK],
  StopFailure: [{ error: "unknown", last_assistant_message: "API Error: 400" }],
  InstructionsLoaded: [{ load_reason: "session_start", file_path: "CLAUDE.md", memory_type: "Project" }],
  UserPromptExpansion: [
    {
      ...{ command_name: "sample", command_args: "", command_source: "plugin" },
      ...{ expansion_type: "slash_command", prompt: "/sample" },
    },
  ],
  PostToolBatch: [
    { tool_calls: [{ tool_name: "Bash", tool_input: { command: "ls" }, tool_use_id: "toolu_1", tool_response: "" }] },
  ],
};

export function filterSample(handler: Handler): NeutralCall | undefined {
  const { tool, pattern } = parseRule(String(Object(handler).if)) ?? {};
  const text = pattern?.replace(/:\*$/, " *").replace(/\*+/g, "sample");
  if (!text) return undefined;
  if (tool === "Bash") return { kind: "shell", command: text };
  if (tool === "Read") return { kind: "read", path: text };
  if (tool === "Write") return { kind: "edit", path: text, content: "sample\n" };
  return tool === "Edit" ? { kind: "edit", path: text, oldText: "sample", content: "other" } : undefined;
}
