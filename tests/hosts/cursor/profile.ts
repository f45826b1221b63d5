import * as z from "zod";
import type { HostProfile } from "../../support/profile";

const context = { additional_context: z.string().optional() };
const followUp = z.strictObject({ followup_message: z.string().optional() });
const mcpResult = z.strictObject({ content: z.array(z.strictObject({ type: z.literal("text"), text: z.string() })) });

const ACCEPTED = {
  SessionStart: z.strictObject(context),
  UserPromptSubmit: z.strictObject({ continue: z.boolean(), user_message: z.string().optional() }),
  PreToolUse: z.union([
    z.strictObject({ ...context, permission: z.literal("deny"), user_message: z.string(), agent_message: z.string() }),
    z.strictObject({ ...context, updated_input: z.object({}).optional() }),
  ]),
  PostToolUse: z.strictObject({ ...context, updated_mcp_tool_output: mcpResult.optional() }),
  Stop: followUp,
  SubagentStop: followUp,
};

/** Only what the tests without a host ask, since Cursor has no driver. */
export const profile: Pick<HostProfile, "accepted" | "denial" | "noOpinion" | "toolInText" | "hookEnvironment"> = {
  // It never fires PermissionRequest.
  accepted: (event) => (event === "PermissionRequest" ? z.object({}) : (ACCEPTED[event] ?? z.strictObject({}))),
  denial: (answer) => answer.user_message,
  noOpinion: "{}",
  toolInText: (tool) => `${tool} (on the MCP server plugin-kit-kit)`,
  hookEnvironment: ({ project }) => ({ CURSOR_PROJECT_DIR: project }),
};
