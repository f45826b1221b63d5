import type { TextLike } from "./text";

/**
 * One block of a tool's answer, as MCP defines it. `data` and `blob` are base64, or bytes for hostpack to encode.
 * @example const block: ContentBlock = { type: "image", data: pngBytes, mimeType: "image/png" };
 */
export type ContentBlock =
  | { type: "text"; text: string }
  | { type: "image" | "audio"; data: string | Uint8Array; mimeType: string }
  | { type: "resource_link"; uri: string; name: string; description?: string; mimeType?: string }
  | {
      type: "resource";
      resource: { uri: string; mimeType?: string } & ({ text: string } | { blob: string | Uint8Array });
    };

/**
 * A tool's answer in several blocks, made by `content`.
 * @example const answer: Content = content("Done.");
 */
export interface Content {
  readonly kind: "content";
  readonly blocks: readonly (TextLike | ContentBlock)[];
}

/**
 * Answers a tool call with several blocks, or with more than text.
 * @example run: () => content("Here is the chart.", { type: "image", data: png, mimeType: "image/png" })
 */
export function content(...blocks: (TextLike | ContentBlock)[]): Content {
  return { kind: "content", blocks };
}

/**
 * A failure that a tool expects. The model reads the message alone, so say what it should do next.
 * @example throw new ToolError(`No note has the id ${id}. List the notes first.`);
 */
export class ToolError extends Error {
  // The runtime is bundled apart from this class, and knows it by name.
  override readonly name = "ToolError";

  constructor(message: TextLike, options?: { cause?: unknown }) {
    super(String(message), options);
  }
}
