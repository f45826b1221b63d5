import { mkdirSync, statSync, writeFileSync } from "node:fs";
import { dirname, resolve } from "node:path";
import type { InspectResult } from "@hostpack/compiler/inspect";
import { inspect, inspectionPage } from "@hostpack/compiler/inspect";
import { didYouMean } from "@hostpack/text";
import { localPath } from "../build-report";
import { type Run, UsageError } from "../command";
import { announceEvaluation } from "../evaluation-notice";
import { inspectReport } from "../inspect-report";
import { printable, printDiagnostics, printJson } from "../output";

export const run: Run = async ({ positionals: [dir], flag, value }) => {
  const page = value("html");
  // `inspect --html my-plugin` and `--html README.md` are slips, and the second would lose a file.
  if (page !== undefined && !/\.html?$/i.test(page)) {
    throw new UsageError(`--html takes the name of a file that ends in .html, not "${page}".`);
  }
  if (!flag("read-only")) announceEvaluation([dir ?? "."]);
  const result = narrowed(await inspect({ dir, readOnly: flag("read-only") }), value("plugin"));
  const hasReport = result.ok || result.plugins.length > 0;
  if (page && hasReport) writePage(page, inspectionPage(result));

  if (flag("json")) printJson(result);
  else {
    printDiagnostics(result.diagnostics);
    if (hasReport) console.log(inspectReport(result, { full: flag("full"), columns: process.stdout.columns || 100 }));
    if (page && hasReport) console.log(`\nWrote ${printable(localPath(resolve(page)))}`);
  }
  return result.ok ? 0 : 1;
};

function narrowed(result: InspectResult, name: string | undefined): InspectResult {
  if (name === undefined || (!result.ok && result.plugins.length === 0)) return result;
  const { marketplace, ...rest } = result;
  const plugins = result.plugins.filter((plugin) => plugin.name === name);
  if (plugins.length > 0) return { ...rest, plugins };
  if (marketplace?.remote.includes(name))
    throw new UsageError(
      `"${name}" is listed here, but its files are somewhere else. Fetch it, and inspect that copy.`,
    );
  const near = didYouMean(
    name,
    result.plugins.map((plugin) => plugin.name),
  );
  throw new UsageError(`There is no plugin "${name}" here.${near ? ` Did you mean "${near}"?` : ""}`);
}

function writePage(file: string, text: string): void {
  try {
    if (!statSync(dirname(file), { throwIfNoEntry: false })) mkdirSync(dirname(file), { recursive: true });
    writeFileSync(file, text);
  } catch (cause) {
    throw new UsageError(`--html: ${file} cannot be written (${(cause as NodeJS.ErrnoException).code}).`);
  }
}
