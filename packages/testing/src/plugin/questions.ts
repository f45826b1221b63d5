import type { JsonObject } from "@hostpack/core";
import { PluginTestError } from "./errors";
import type { Answer } from "./types";

interface Asking {
  inputRequests?: Record<string, { params: { message: string; requestedSchema: JsonObject } }>;
  requestState?: string;
}

/** MCP's newer form of question, in which each belongs to one call, also when a test makes several at once. */
const NEWER_FORM = {
  "io.modelcontextprotocol/protocolVersion": "2026-07-28",
  "io.modelcontextprotocol/clientCapabilities": { elicitation: { form: {} } },
};

function replyOf(answer: Answer): object {
  if (answer === "unavailable") return { action: "cancel" };
  if (answer === "no") return { action: "decline" };
  return { action: "accept", content: answer === "yes" ? { confirm: true } : answer };
}

/** Repeats a call with each answer in turn. The questions must be as many as the answers. */
export async function answerQuestions<Result extends Record<string, unknown>>(
  tool: string,
  answers: readonly Answer[],
  questions: string[],
  send: (params: object, meta: object) => Promise<Result>,
): Promise<Result> {
  let result = await send({}, NEWER_FORM);
  for (;;) {
    const { inputRequests = {}, requestState } = result as Asking;
    const [key, question] = Object.entries(inputRequests)[0] ?? [];
    if (!key || !question) break;
    const answer = answers[questions.push(question.params.message) - 1];
    if (!answer) throw new PluginTestError(`The tool ${tool} asked "${questions.at(-1)}", and no answer was left.`);
    result = await send({ requestState, inputResponses: { [key]: replyOf(answer) } }, NEWER_FORM);
  }
  if (questions.length < answers.length && !result.isError)
    throw new PluginTestError(`The tool ${tool} used only ${questions.length} of the ${answers.length} answers.`);
  return result;
}
