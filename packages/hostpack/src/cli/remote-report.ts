import type { RemoteGap } from "@hostpack/compiler";
import { printable, styled } from "./output";

/** One line for each reason, since a folder that has no hooks lacks them all for the same one. */
export function gapLines(gaps: readonly RemoteGap[]): string[] {
  const names = new Map<string, string[]>();
  for (const { kind, name, leftOut, detail } of gaps) {
    const key = `${leftOut ? "left out" : "differs"}\n${detail}`;
    const what = kind === "settings" ? kind : kind === "plugin" ? name : `${kind} ${name}`;
    names.set(key, [...(names.get(key) ?? []), what]);
  }
  return [...names].map(([key, list]) => {
    const [how, detail] = key.split("\n");
    return `    ${how}: ${printable(list.join(", "))} ${styled("dim", `(${detail})`)}`;
  });
}
