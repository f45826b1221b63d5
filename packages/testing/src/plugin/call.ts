import { type ContentBlock, isScopedTo, type Tool } from "@hostpack/core";
import { tail } from "../host/errors";
import { PluginTestError, ToolCallError } from "./errors";
import { answerQuestions } from "./questions";
import type { RunningServer } from "./server";
import type { Stage } from "./stage";
import { callMeta } from "./state";
import type { CallOptions, ToolOutcome } from "./types";

export function textOf(content: readonly ContentBlock[]): string {
  return content.flatMap((block) => (block.type === "text" ? [block.text] : [])).join("\n");
}

export async function callTool(
  stage: Stage,
  server: () => Promise<RunningServer>,
  tool: Tool,
  input: Record<string, unknown>,
  { allowCut, answers, sessionId, ...options }: CallOptions,
): Promise<ToolOutcome> {
  if (!isScopedTo(stage.planned.layout.readers[0].name, tool))
    throw new PluginTestError(`The tool ${tool.name} is not in the ${stage.box} box: its hosts are ${tool.hosts}.`);
  const { client, stderr } = await server();
  const progress: ToolOutcome["progress"] = [];
  const request = { name: tool.name, arguments: input, _meta: callMeta(stage, sessionId) };
  const how = { ...options, onprogress: (report: ToolOutcome["progress"][number]) => progress.push(report) };
  const fail = (thrown: Error): never => {
    if (options.signal?.aborted) throw options.signal.reason;
    throw new PluginTestError(`The tool ${tool.name} gave no answer: ${thrown.message}${tail("stderr", stderr())}`);
  };
  const { ResultSchema } = await import("@modelcontextprotocol/sdk/types.js");
  const send = (more: object, meta: object): Promise<Record<string, unknown>> => {
    const params = { ...request, ...more, _meta: { ...request._meta, ...meta } };
    return client.request({ method: "tools/call", params }, ResultSchema, how).catch(fail);
  };
  const questions: string[] = [];
  const result = answers
    ? await answerQuestions(tool.name, answers, questions, send)
    : await client.callTool(request, undefined, how).catch(fail);
  const content = result.content as ContentBlock[];
  if (result.isError) throw new ToolCallError(textOf(content));
  const text = textOf(content);
  const { title, maxToolResultLength: cap } = stage.host;
  if (cap && text.length > cap && !allowCut) {
    throw new PluginTestError(
      `The result of ${tool.name} has ${text.length} characters, and ${title} cuts it at ${cap}. Shorten it, or pass allowCut.`,
    );
  }
  const structured = result.structuredContent as Record<string, unknown> | undefined;
  const outcome = { text, output: tool.outputWrapped ? structured?.result : structured, content, progress };
  // Not enumerable, so that a test can compare a whole outcome without it.
  return Object.defineProperty(outcome, "questions", { value: questions }) as ToolOutcome;
}
