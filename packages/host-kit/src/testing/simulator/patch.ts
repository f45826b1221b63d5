import type { NeutralCall } from "./simulator";

/** One write or edit in the `apply_patch` format. */
export function patchOf({ path, content, oldText }: Extract<NeutralCall, { kind: "edit" }>): string {
  const lines = (mark: string, text: string): string[] =>
    text
      .replace(/\n$/, "")
      .split("\n")
      .map((line) => mark + line);
  const header =
    oldText === undefined ? [`*** Add File: ${path}`] : [`*** Update File: ${path}`, "@@", ...lines("-", oldText)];
  return ["*** Begin Patch", ...header, ...lines("+", content), "*** End Patch", ""].join("\n");
}
