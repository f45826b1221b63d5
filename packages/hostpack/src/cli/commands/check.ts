import { titleOf } from "@hostpack/compiler";
import type { CheckLevel } from "@hostpack/compiler/check";
import { type CheckResult, unknownCodes } from "@hostpack/compiler/check";
import type { Severity } from "@hostpack/core";
import { check } from "../../check";
import { printProblems } from "../build-report";
import { type Run, UsageError } from "../command";
import { announceEvaluation } from "../evaluation-notice";
import { counted, printable, printJson, styled } from "../output";

const RUN_NOTICE =
  "Running the plugin's hooks and servers. They get a throwaway home, but have your rights on this machine.";

export const run: Run = async ({ positionals: [dir], flag, value, values }) => {
  const ignore = values("ignore")?.flatMap((codes) => codes.split(",")) ?? [];
  const [unknown] = unknownCodes(ignore);
  if (unknown) throw new UsageError(`--ignore: ${unknown.message} ${unknown.fix}`);
  const level = value("level") as CheckLevel | undefined;
  if (flag("run") && flag("read-only"))
    throw new UsageError("--run runs the plugin's code, which --read-only forbids.");
  if (flag("run")) console.error(styled("dim", RUN_NOTICE, process.stderr));
  if (!flag("read-only")) announceEvaluation([dir ?? ".", ...(values("against") ?? [])]);
  const result = await check({
    dir,
    level,
    ignore,
    strict: flag("strict"),
    against: values("against"),
    run: flag("run"),
    readOnly: flag("read-only"),
  });
  if (flag("json")) printJson(result);
  else {
    printProblems(result.diagnostics);
    console.log(summary(result));
  }
  return result.ok ? 0 : 1;
};

function summary({ ok, level, plugins, diagnostics }: CheckResult): string {
  const count = (severity: Severity): number => diagnostics.filter((found) => found.severity === severity).length;
  const totals = `${counted(count("error"), "error")}, ${counted(count("warning"), "warning")}`;
  const verdict = ok
    ? styled("green", "Passed")
    : styled("red", count("error") > 0 ? "Failed" : "Failed under --strict");
  const [first] = plugins;
  if (!first) return `${verdict}: ${totals}.`;
  const subject = plugins.length === 1 ? printable(first.name) : counted(plugins.length, "plugin");
  const hosts = [...new Set(plugins.flatMap(({ hosts }) => hosts))].map((host) => titleOf(host)).join(", ");
  return `${verdict}: ${totals} in ${subject}, at the ${level} level, for ${hosts}.`;
}
