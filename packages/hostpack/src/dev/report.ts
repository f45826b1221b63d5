import fs from "node:fs";
import { titleOf } from "@hostpack/compiler";
import { someOf } from "@hostpack/core";
import { localPath, printProblems } from "../cli/build-report";
import { counted, printable, styled } from "../cli/output";
import { printHostChange } from "../install/report";
import type { DevBuild } from "./dev";

function outcome({ ok, out, changed, milliseconds, diagnostics }: DevBuild): string {
  if (!ok) {
    const errors = diagnostics.filter(({ severity }) => severity === "error").length;
    const kept = fs.existsSync(out) ? ` ${printable(localPath(out))} keeps the last good build.` : "";
    return `${styled("red", "Failed")} with ${counted(errors, "error")}.${kept}`;
  }
  const what = changed.length ? changed.map(({ name, version }) => `${name} ${version}`).join(", ") : "with no change";
  return `${styled("green", "Built")} ${what} in ${milliseconds} ms.`;
}

export function printDevBuild(build: DevBuild, previous: DevBuild | undefined): void {
  const { trigger, diagnostics, installs, pickUp } = build;
  const time = new Date().toTimeString().slice(0, 8);
  if (trigger.length) console.log(styled("dim", `${time} ${printable(someOf(trigger))}`));
  // Errors are repeated until they are mended. A warning is shown once.
  const shown = new Set(previous?.diagnostics.map((each) => JSON.stringify(each)));
  printProblems(diagnostics.filter((each) => each.severity === "error" || !shown.has(JSON.stringify(each))));
  console.log(outcome(build));
  for (const change of installs) printHostChange("install", { ...change, notes: [] }, false);
  const width = Math.max(...pickUp.map(({ host }) => titleOf(host).length));
  for (const { host, how } of pickUp) console.log(`  ${titleOf(host).padEnd(width)}  ${how}`);
  if (!previous) {
    const hint = installs.length ? "" : " A host sees the build once you have run hostpack install.";
    console.log(`\nWatching for changes; Ctrl-C stops.${hint}`);
  }
  console.log("");
}
