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

export function isText(value: unknown): value is TextLike {
  return typeof value === "string" || (isObject(value) && value.kind === "text");
}

function textBlock(text: TextLike): object {
  return { type: "text", text: String(text) };
}

function base64(data: unknown): string {
  if (data instanceof Uint8Array) return Buffer.from(data).toString("base64");
  if (typeof data === "string" && !/[^A-Za-z\d+/=\s]/.test(data)) return data;
  throw new Error("content() was given data that is neither bytes nor base64");
}

/** A client refuses the whole answer over one bad block, and the model would never learn why. */
function toBlock(block: TextLike | ContentBlock): object {
  if (isText(block)) return textBlock(block);
  const { type, text, data, mimeType, uri, name, resource } = Object(block);
  const strings = (...values: unknown[]): boolean => values.every((value) => typeof value === "string");
  if (type === "text" && isText(text)) return { ...block, text: String(text) };
  if ((type === "image" || type === "audio") && strings(mimeType)) return { ...block, data: base64(data) };
  if (type === "resource_link" && strings(uri, name)) return block;
  if (type === "resource" && strings(resource?.uri))
    return strings(resource.text) ? block : { ...block, resource: { ...resource, blob: base64(resource.blob) } };
  throw new Error("content() was given something that is not a complete block");
}

/** The result of a tool that has no `output` schema. */
export function contentResult(returned: unknown): ToolResult {
  if (isText(returned)) return { content: [textBlock(returned)] };
  RICH_RESULTS: if (isObject(returned) && returned.kind === "content") {
    return { content: (returned as unknown as Content).blocks.map(toBlock) };
  }
  throw new Error("it returned neither text nor content(), and has no output schema");
}

export function structuredResult(value: unknown, wrapped: boolean): ToolResult {
  const structuredContent = (wrapped ? { result: value } : value) as Record<string, unknown>;
  return { content: [{ type: "text", text: JSON.stringify(structuredContent) }], structuredContent };
}
