import { type ContentBlock, isScopedTo, type Tool } from "@hostpack/core";
import { tail } from "../host/errors";
import { PluginTestError, ToolCallError } from "./errors";
import type { RunningServer } from "./server";
import type { Stage } from "./stage";
import type { CallOptions, ToolOutcome } from "./types";

export function textOf(content: readonly ContentBlock[]): string {
  return content.flatMap((block) => (block.type === "text" ? [block.text] : [])).join("\n");
}

export async function callTool(
  stage: Stage,
  server: () => Promise<RunningServer>,
  tool: Tool,
  input: Record<string, unknown>,
  { allowCut, ...options }: CallOptions,
): Promise<ToolOutcome> {
  if (!isScopedTo(stage.planned.layout.readers[0].name, tool))
    throw new PluginTestError(`The tool ${tool.name} is not in the ${stage.box} box: its hosts are ${tool.hosts}.`);
  const { client, stderr } = await server();
  const progress: ToolOutcome["progress"] = [];
  const request = { name: tool.name, arguments: input, _meta: stage.simulator.callMeta?.(stage) };
  const result = await client
    .callTool(request, undefined, { ...options, onprogress: (report) => progress.push(report) })
    .catch((thrown: Error) => {
      if (options.signal?.aborted) throw options.signal.reason;
      throw new PluginTestError(`The tool ${tool.name} gave no answer: ${thrown.message}${tail("stderr", stderr())}`);
    });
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
  return { text, output: tool.outputWrapped ? structured?.result : structured, content, progress };
}
