import type { StepContext } from "./driver";
import type { CallStep } from "./steps";

function prefixed(mark: string, text: string): string[] {
  return text.split("\n").map((line) => mark + line);
}

/** A write or an edit in the `apply_patch` format of OpenAI's models, which knows only whole lines. */
export function toPatch(step: Extract<CallStep, { kind: "write" | "edit" }>, context: StepContext): string {
  const wrap = (lines: string[]): string => ["*** Begin Patch", ...lines, "*** End Patch", ""].join("\n");
  if (step.kind === "write") {
    return wrap([`*** Add File: ${step.path}`, ...prefixed("+", step.content.replace(/\n$/, ""))]);
  }
  const file = context.readFile(step.path) ?? "";
  const at = file.indexOf(step.oldText);
  const before = at < 0 ? "" : file.slice(0, at).replace(/^[\s\S]*\n/, "");
  const after = at < 0 ? "" : (/^.*\n?/.exec(file.slice(at + step.oldText.length))?.[0] ?? "");
  const lines = (mark: string, middle: string): string[] => {
    const text = before + middle + after;
    return text ? prefixed(mark, text.replace(/\n$/, "")) : [];
  };
  return wrap([`*** Update File: ${step.path}`, "@@", ...lines("-", step.oldText), ...lines("+", step.newText)]);
}
