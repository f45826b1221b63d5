import { type Content, type ContentBlock, isObject, type TextLike } from "@hostpack/core";

/** MCP's `CallToolResult`. */
export interface ToolResult {
  content: object[];
  structuredContent?: Record<string, unknown>;
  isError?: true;
}

export function errorResult(text: string): ToolResult {
  // Codex 0.177.3 does not show the model `isError`, so the text says it too.
  return { content: [{ type: "text", text: `Error: ${text}` }], isError: true };
}

function isText(value: unknown): value is TextLike {
  return typeof value === "string" || (isObject(value) && value.kind === "text");
}

function toBlock(block: TextLike | ContentBlock): object {
  if (isText(block)) return { type: "text", text: String(block) };
  if (!isObject(block) || typeof block.type !== "string")
    throw new Error("content() was given something that is not a block");
  if (!("data" in block) || typeof block.data === "string") return block;
  return { ...block, data: Buffer.from(block.data).toString("base64") };
}

/** The result of a tool that has no `output` schema. */
export function contentResult(returned: unknown): ToolResult {
  if (isText(returned)) return { content: [toBlock(returned)] };
  if (isObject(returned) && returned.kind === "content") {
    return { content: (returned as unknown as Content).blocks.map(toBlock) };
  }
  throw new Error("it returned neither text nor content(), and has no output schema");
}

export function structuredResult(value: unknown, wrapped: boolean): ToolResult {
  const structuredContent = (wrapped ? { result: value } : value) as Record<string, unknown>;
  return { content: [{ type: "text", text: JSON.stringify(structuredContent) }], structuredContent };
}
