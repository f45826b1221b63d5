import { stripVTControlCharacters } from "node:util";
import type { Launched } from "@hostpack/compiler/check";
import type { Report } from "@hostpack/host-kit/read";

const MISSING_IMPORT = /(?:Cannot find (?:package|module)|No module named|cannot load such file --) ['"]?([^'"\s]+)/;
const CRASH =
  /^\s+at .+:\d+:\d+\)?$|^Traceback \(most|\b(?:Syntax|Indentation)Error\b|syntax error|unbound variable|[bB]ad substitution|: (?:command )?not found$|No such file or directory|Permission denied|^jq: error|Illegal option|^panic: /m;

export function looksLikeCrash(stderr: string): boolean {
  return MISSING_IMPORT.test(stderr) || CRASH.test(stderr);
}

/** The line of a program's output that most likely says what happened. */
export function gist(output: string): string {
  const lines = stripVTControlCharacters(output).trim().split("\n");
  const line = lines.findLast((each) => /^\s*[\w.]*(?:Error|Exception)\b/.test(each)) ?? lines.at(-1) ?? "";
  return line.trim().slice(0, 300);
}

/** Whether the output shows that an import failed, which it then reports. */
export function reportMissingImport({ subject, place }: Launched, output: string, report: Report): boolean {
  const name = MISSING_IMPORT.exec(output)?.[1];
  if (name) {
    const message = `${subject} crashed: it needs ${name}, which a clone of the plugin lacks.`;
    report.warning("import-missing", message, "Bundle it into the script, or add it to the plugin.", place);
  }
  return name !== undefined;
}

export function reportSkipped({ subject, place }: Launched, cause: string, report: Report): void {
  report.note("run-skipped", `${subject} was not judged: ${cause}.`, "Test it in the real host.", place);
}

export const NEEDS_NETWORK = "it tried to reach the network, which `--run` refuses";
