import type { ImportResult, PartCounts } from "@hostpack/compiler/import";
import type { Diagnostic } from "@hostpack/core";
import { localPath } from "./build-report";
import { counted, formatDiagnostic, printable, printDiagnostics, shellQuoted, styled } from "./output";

const NOUNS: Record<keyof PartCounts, string> = {
  skills: "skill",
  agents: "agent",
  commands: "command",
  hooks: "hook",
  servers: "MCP server",
  bins: "bin",
  languageServers: "language server",
  monitors: "monitor",
  outputStyles: "output style",
  rules: "rule",
};

function partsLine(label: string, counts: readonly PartCounts[]): string {
  const totals = Object.entries(NOUNS).flatMap(([kind, noun]) => {
    const total = counts.reduce((sum, each) => sum + (each[kind as keyof PartCounts] ?? 0), 0);
    return total ? [counted(total, noun)] : [];
  });
  return `  ${styled("bold", label.padEnd(15))}${totals.join(", ") || "nothing that its host loads"}`;
}

/** What the import did, and text that works in one host only. Every build repeats the other warnings. */
function isForNow({ code }: Diagnostic): boolean {
  return code.startsWith("import-") || code === "host-syntax";
}

/** One example of each kind of finding, since they all have the same fix. */
function printFindings(diagnostics: readonly Diagnostic[]): void {
  const kinds = new Map<string, Diagnostic[]>();
  for (const each of diagnostics.filter((found) => found.severity !== "error" && isForNow(found))) {
    const key = `${each.code} ${each.fix}`;
    kinds.set(key, [...(kinds.get(key) ?? []), each]);
  }
  for (const [first, ...others] of kinds.values()) {
    // What was left out is named in full: it is in no file of the new project.
    if (first?.code === "import-left-out" || others.length < 2) printDiagnostics([first as Diagnostic, ...others]);
    else {
      const more = `  and ${others.length} more like this, the next in ${printable(others[0]?.file ?? ".")}: --json lists all`;
      console.error(`${formatDiagnostic(first as Diagnostic)}${styled("dim", more, process.stderr)}\n`);
    }
  }
  printDiagnostics(diagnostics.filter(({ severity }) => severity === "error"));
}

function buildWarningsLine(diagnostics: readonly Diagnostic[]): string[] {
  const codes = diagnostics.filter((each) => each.severity === "warning" && !isForNow(each)).map(({ code }) => code);
  const counts = [...new Set(codes)].map((code) => `${codes.filter((each) => each === code).length} ${code}`);
  return codes.length
    ? [`  The build will explain ${counted(codes.length, "more warning")}: ${counts.join(", ")}.`]
    : [];
}

export function printImportReport(result: ImportResult, packageManager: string): void {
  const { ok, dir, name, isMarketplace, plugins, refused, diagnostics } = result;
  printFindings(diagnostics);
  const what = isMarketplace ? `the marketplace ${name}, with ${counted(plugins.length, "plugin")},` : name;
  const boxes = plugins.flatMap((plugin) => plugin.boxes);
  const emulated = diagnostics.filter(({ code }) => code === "support-emulated").length;
  const lines = [
    `${styled("green", "Imported")} ${what} into ${printable(localPath(dir))}`,
    partsLine(
      "the original",
      plugins.map(({ original }) => original),
    ),
    ...[...new Set(boxes.map((each) => each.name))].map((box) =>
      partsLine(
        box,
        boxes.filter((each) => each.name === box).map(({ parts }) => parts),
      ),
    ),
    ...(emulated
      ? [
          "  Where a host lacks a feature, its box gets a substitute, such as a skill for an agent. hostpack build lists these.",
        ]
      : []),
    ...buildWarningsLine(diagnostics),
    "",
    ...(refused.length ? [`${counted(refused.length, "plugin")} could not be imported.`] : []),
    ok ? "Next:" : "Fix the errors above. Then:",
    `  cd ${printable(shellQuoted(localPath(dir)))}`,
    `  ${packageManager} install`,
    `  ${packageManager} run build`,
  ];
  console.log(lines.join("\n"));
}
