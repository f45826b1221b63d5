import { titleOf } from "@hostpack/compiler";
import { hasErrors } from "@hostpack/core";
import { counted, printable, printDiagnostics, styled } from "../cli/output";
import type { ServerReport } from "./check-servers";
import type { DoctorResult, PluginHealth } from "./doctor";
import type { ChangeResult, HostChange } from "./install";

const WORDS = {
  install: { done: "installed", planned: "would install", nothing: "nothing installed" },
  uninstall: { done: "removed", planned: "would remove", nothing: "nothing to remove" },
};

export function printHostChange(action: keyof typeof WORDS, change: HostChange, dryRun: boolean): void {
  const { host, commands, plugins, notes, diagnostics } = change;
  const { done, planned, nothing } = WORDS[action];
  const what = plugins.length ? plugins.join(", ") : commands.length && action === "uninstall" ? "the marketplace" : "";
  const outcome = what ? `${dryRun ? planned : done} ${printable(what)}` : nothing;
  const failed = hasErrors(diagnostics);
  console.log(
    [
      `${styled("bold", titleOf(host))}: ${failed ? styled("red", "failed") : outcome}`,
      ...commands.map((command) => styled("dim", `  ${command.startsWith("#") ? "" : "$ "}${printable(command)}`)),
      ...notes.map((text) => `  ${printable(text)}`),
      "",
    ].join("\n"),
  );
  printDiagnostics(diagnostics);
}

export function printChanges(action: keyof typeof WORDS, { dryRun, hosts, diagnostics }: ChangeResult): void {
  printDiagnostics(diagnostics);
  for (const change of hosts) printHostChange(action, change, dryRun);
  if (dryRun) console.log("This was a dry run: nothing was changed.");
}

function serverLine({ name, status, tools = 0 }: ServerReport): string {
  const state = {
    started: `starts, with ${counted(tools, "tool")}`,
    failed: "does not start",
    "not-checked": "not tried",
  };
  return `    server ${printable(name)}: ${state[status]}`;
}

function pluginLines({ name, version, status, servers }: PluginHealth): string[] {
  const state = { current: "up to date", stale: "out of date", broken: "not loaded", "not-installed": "not installed" };
  return [`  ${printable(version ? `${name} ${version}` : name)}: ${state[status]}`, ...servers.map(serverLine)];
}

export function printHealth({ ok, node, hosts, diagnostics }: DoctorResult): void {
  const heading = (title: string, { version, program }: DoctorResult["node"]): string =>
    `${styled("bold", version ? `${title} ${version}` : title)}  ${styled("dim", printable(program ?? "not found"))}`;
  const lines = hosts.flatMap((host) => [heading(titleOf(host.host), host), ...host.plugins.flatMap(pluginLines)]);
  console.log([heading("Node", node), ...lines, ""].join("\n"));
  const all = [...diagnostics, ...hosts.flatMap((host) => host.diagnostics)];
  printDiagnostics(all);
  const [errors = 0, warnings = 0] = ["error", "warning"].map(
    (level) => all.filter(({ severity }) => severity === level).length,
  );
  const summary = `Found ${counted(errors, "error")} and ${counted(warnings, "warning")}.`;
  console.log(ok && !warnings ? styled("green", "No problem found.") : summary);
}
