import type { HostHabits, InlineCommand } from "../found/habits";
import { findHooks } from "../found/json-parts";
import type { FoundMarkdown } from "../found/model";
import { asText } from "../found/values";

/** Claude Code 2.1.358 runs these even inside an ordinary code fence, the second only after a blank. */
const INLINE_COMMAND = /```!(.*?)```|(?<=^|\s)!`([^`]+)`/gs;

export const claudeHabits: HostHabits = {
  eventName: (written) => written,
  ownEventSees: {
    InstructionsLoaded: "the path of each instructions file",
    UserPromptExpansion: "each slash command and its arguments",
    PostToolBatch: "the input and the result of every tool call",
    TaskCreated: "each task's subject and description",
    TaskCompleted: "each task's subject and description",
    MessageDisplay: "every reply of the model",
    Notification: "each notification's text",
    Elicitation: "what MCP servers ask the user",
    ElicitationResult: "what the user answers to MCP servers",
    StopFailure: "the error and the model's last reply",
  },
  readsHookFilter: true,
  serverInheritsEnvironment: true,
  inlineCommands,
  partHooks: ({ file, frontmatter, unreadable }) =>
    unreadable || !frontmatter.hooks ? [] : findHooks({ file, path: ["hooks"], value: frontmatter.hooks }),
  serverHelper: ({ value }) => asText(value.headersHelper),
};

function inlineCommands({ body, bodyLine }: FoundMarkdown): InlineCommand[] {
  let [line, counted] = [bodyLine, 0];
  return [...body.matchAll(INLINE_COMMAND)].flatMap(({ 1: fenced, 2: inline, index }) => {
    line += body.slice(counted, index).split("\n").length - 1;
    counted = index;
    const command = (fenced ?? inline ?? "").trim();
    return command ? [{ command, line }] : [];
  });
}
