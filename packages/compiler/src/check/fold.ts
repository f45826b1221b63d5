import type { Diagnostic } from "@hostpack/core";

/** Their messages differ only in the example that they quote. */
const ONE_CAUSE = /^(?:name-unreachable|part-missing|variable-unset|inline-command-(?:fails|in-sample))$/;

/** Joins the findings of one plugin that say the same of several places. `folders` are those of the plugins. */
export function foldRepeats(diagnostics: readonly Diagnostic[], folders: readonly string[]): Diagnostic[] {
  const innermostFirst = folders.toSorted((a, b) => b.length - a.length);
  const groups = new Map<string, [Diagnostic, ...Diagnostic[]]>();
  for (const diagnostic of diagnostics) {
    const { severity, code, message, fix, boxes, file } = diagnostic;
    const plugin = innermostFirst.find((folder) => `${file}/`.startsWith(`${folder}/`));
    // Hooks on different events can share a cause.
    const cause = severity !== "error" && ONE_CAUSE.test(code) ? "" : message.replace(/\b\w+ hook\b/, "hook");
    const key = JSON.stringify([plugin, severity, code, cause, fix, boxes]);
    const group = groups.get(key);
    if (group) group.push(diagnostic);
    else groups.set(key, [diagnostic]);
  }
  return [...groups.values()].map(([first, ...rest]) =>
    rest.length === 0
      ? first
      : { ...first, count: rest.length + 1, others: rest.map(({ file, line }) => ({ file, ...(line && { line }) })) },
  );
}
