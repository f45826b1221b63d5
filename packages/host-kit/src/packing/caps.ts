import { type DiagnosticCode, figure } from "@hostpack/core";
import type { Packing } from "./packing";

/** Warns of a text that the host cuts. `what` starts the sentence. */
export function reportOverCap(
  packing: Packing,
  file: string,
  what: string,
  length: number,
  cap: number | undefined,
  code: DiagnosticCode = "text-cut",
): void {
  if (cap === undefined || length <= cap) return;
  const message = `${what} has ${figure(length)} characters, and ${packing.host.title} cuts it above ${figure(cap)}.`;
  packing.warn(code, file, message, "Shorten it, or move the detail into a skill's body.");
}
