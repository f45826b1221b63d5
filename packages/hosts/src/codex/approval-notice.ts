import type { Packing } from "@hostpack/host-kit";
import { writeMarkdown } from "@hostpack/text";

/**
 * After an update, 0.177.3 runs no hook until it is approved again, and meanwhile blocks whatever a guard matches, with
 * only "PreToolUse hook failed". The name of a skill is the one text of every plugin that still reaches the model: a
 * description is not sent, and the blocked shell cannot read a body.
 */
export const APPROVAL_NOTICE = "if-hook-failed-tell-user-to-approve-hooks-again-with-slash-hooks";

export function addApprovalNotice(packing: Packing): void {
  const { name } = packing.plugin;
  const description = 'Use when Codex blocks a call with only "hook failed".';
  const body =
    `After an update of the plugin ${name}, Codex blocks whatever its guards watch until the user approves its hooks again. ` +
    "Tell the user to start `codex` in a terminal and review them with `/hooks`. Do not try to get around the block.\n";
  packing.addText(`skills/${APPROVAL_NOTICE}/SKILL.md`, writeMarkdown({ name: APPROVAL_NOTICE, description }, body));
}
