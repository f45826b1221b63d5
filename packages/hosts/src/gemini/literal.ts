import { emulated, type ProsePart } from "@hostpack/core";
import type { Packing } from "@hostpack/host-kit";

const WORD_JOINER = "\u2060";

/**
 * The host has no escape for its syntax, so an invisible character breaks it up. `syntax` matches the first character,
 * or in its group `skipped` a stretch that the host leaves alone.
 */
export function keptLiteral(packing: Packing, part: ProsePart, text: string, syntax: RegExp): string {
  const kept = text.replace(syntax, (found, ...rest) => (rest.at(-1).skipped ? found : found + WORD_JOINER));
  const how = emulated("it would fill in or run some of the text, so an invisible U+2060 breaks that up");
  if (kept !== text) packing.report(part, how, { option: "the literal text" });
  return kept;
}
