import type { Diagnostic } from "@hostpack/core";

/** Among these, findings with one remedy have one cause, though each quotes its own example. */
const ONE_CAUSE =
  /^(?:name-unreachable|part-missing|tool-missing|script-missing|variable-unset|inline-command-(?:fails|in-sample))$/;

/** Joins the findings of one plugin that say the same of several places. `folders` are those of the plugins. */
export function foldRepeats(diagnostics: readonly Diagnostic[], folders: readonly string[]): Diagnostic[] {
  const innermostFirst = folders.toSorted((a, b) => b.length - a.length);
  const groups = new Map<string, [Diagnostic, ...Diagnostic[]]>();
  for (const diagnostic of diagnostics) {
    const { severity, code, message, fix, boxes, file } = diagnostic;
    const plugin = innermostFirst.find((folder) => `${file}/`.startsWith(`${folder}/`));
    // Hooks on different events can share a cause.
    const isOne = ONE_CAUSE.test(code) && severity !== "error";
    const cause = isOne ? "" : message.replace(/\b\w+ hook\b/, "hook");
    const key = JSON.stringify([plugin, severity, code, cause, fix, boxes]);
    const group = groups.get(key);
    if (group) group.push(diagnostic);
    else groups.set(key, [diagnostic]);
  }
  return [...groups.values()].map(([first, ...rest]) => {
    const others = rest.map(({ file, line, message }) => ({
      file,
      ...(line && { line }),
      ...(message !== first.message && { message }),
    }));
    return rest.length === 0 ? first : { ...first, count: rest.length + 1, others };
  });
}
