import type { DiagnosticCode } from "@hostpack/core";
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
  const [has, most] = [length, cap].map((count) => count.toLocaleString("en-US"));
  const message = `${what} has ${has} characters, and ${packing.host.title} cuts it above ${most}.`;
  packing.warn(code, file, message, "Shorten it, or move the detail into a skill's body.");
}
