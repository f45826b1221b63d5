import { planBuild, titleOf } from "@hostpack/compiler";
import { type TeamHost, type TeamResult, team } from "@hostpack/release";
import { printProblems } from "../build-report";
import type { Run } from "../command";
import { requireKnown } from "../known-names";
import { printable, printJson, shellQuoted } from "../output";

function stepLines({ host, steps, commands, afterwards }: TeamHost): string[] {
  const typed = new Set(commands.map((words) => `Run: ${words.map(shellQuoted).join(" ")}`));
  const lines = [...steps, ...typed, ...afterwards];
  return lines.length ? [`In ${titleOf(host)}:`, ...lines.map((line) => `  ${printable(line)}`)] : [];
}

function printReport({ dryRun, repository, source, plugins, hosts, diagnostics }: TeamResult, remove: boolean): void {
  printProblems(diagnostics);
  const width = Math.max(...hosts.map(({ host }) => titleOf(host).length));
  const rows = hosts.map(({ host, file, change }) => {
    const state = change === "refused" ? "left alone" : change;
    return `  ${titleOf(host).padEnd(width)}  ${file ? `${file}: ${state}` : "no project settings to write"}`;
  });
  const isChanged = hosts.some(({ change = "unchanged" }) => change !== "unchanged" && change !== "refused");
  const steps = hosts.flatMap(stepLines);
  const lines = [
    printable(
      `${remove ? "Removing" : "Adding"} ${plugins.join(", ")} ${remove ? "in" : `from ${source} to`} ${repository}`,
    ),
    ...rows,
    dryRun ? "This was a dry run: nothing has changed." : isChanged ? "Commit the changes." : "Nothing has changed.",
    ...(steps.length ? ["", "What each person still does, once, in their clone:", ...steps] : []),
  ];
  console.log(lines.join("\n"));
}

export const run: Run = async ({ positionals: [repository = ""], flag, value, values }) => {
  const plan = await planBuild({});
  requireKnown("host", values("host"), plan);
  const result = await team(plan, {
    repository,
    from: value("from"),
    plugin: values("plugin"),
    hosts: values("host"),
    remove: flag("remove"),
    dryRun: flag("dry-run"),
  });
  if (flag("json")) printJson(result);
  else printReport(result, flag("remove"));
  return result.ok ? 0 : 1;
};
