import path from "node:path";
import type { BuildResult, BuiltRemote } from "@hostpack/compiler";
import { DEFAULT_HOSTS, type HostSet } from "@hostpack/compiler";
import type { Diagnostic } from "@hostpack/core";
import type { Host } from "@hostpack/host-kit";
import { boxLines, briefBoxLines, headingOf } from "./box-lines";
import { counted, printable, printDiagnostics, shellQuoted, styled } from "./output";
import { gapLines } from "./remote-report";

/** A path from the current folder, in the form that hosts take for a folder and not for a repository's name. */
export function localPath(target: string): string {
  const relative = path.relative(process.cwd(), target);
  return relative.startsWith("..") || path.isAbsolute(relative) ? target : `.${path.sep}${relative}`;
}

function remoteLines(remote: BuiltRemote, out: string): string[] {
  const { server, url } = remote;
  const lines = [headingOf("remote", remote), ...gapLines(remote.gaps)];
  if (!server) return lines;
  const entry = shellQuoted(localPath(path.join(out, server.path, "index.mjs")));
  const guard = server.hasAuthorize ? "authorize.ts decides who may call" : "set HOSTPACK_TOKEN there";
  return [
    ...lines,
    headingOf("remote server", server),
    printable(`    deploy it at ${url} (${guard}), and start it with: node ${entry}`),
  ];
}

/** The commands that install `plugins` from the output folder, as a user would type them. */
function installLines(
  { name, command, installCommands, installByHand, laterMajors, box, adapter }: Host,
  out: string,
  marketplace: string,
  plugins: readonly string[],
): string[] {
  const targets = plugins.map((plugin) => ({
    ...{ source: localPath(out), marketplace, plugin },
    folder: localPath(path.join(out, box, plugin)),
  }));
  // Its major versions have commands of their own.
  if (laterMajors && adapter.install) return [`hostpack install --host ${name}`];
  if (installByHand) return adapter.install ? [`hostpack install --host ${name}`] : targets.map(installByHand);
  const commands = targets.flatMap((target) => installCommands(target));
  return [...new Set(commands.map((args) => [command, ...args].map(shellQuoted).join(" ")))];
}

const MAX_REPEATS = 3;
/** Beyond this many, each plugin gets one line. */
const MAX_DETAILED_PLUGINS = 10;

/** Every error, and the first few of each other kind. Notes on support are left to the table of boxes. */
export function printProblems(diagnostics: readonly Diagnostic[]): void {
  const shown = diagnostics.filter(({ severity, code }) => severity !== "note" || !code.startsWith("support-"));
  const kinds = new Map<string, Diagnostic[]>();
  for (const each of shown) {
    const key = each.severity === "error" ? "" : `${each.severity} ${each.code} ${each.fix}`;
    kinds.set(key, [...(kinds.get(key) ?? []), each]);
  }
  for (const [key, all] of kinds) {
    const isFolded = key !== "" && all.length > MAX_REPEATS + 1;
    printDiagnostics(isFolded ? all.slice(0, MAX_REPEATS) : all);
    if (isFolded)
      console.error(`  and ${all.length - MAX_REPEATS} more like this [${all[0]?.code}]: --json lists all\n`);
  }
}

export function printBuildReport({ ok, out, marketplace, plugins, diagnostics }: BuildResult, hosts: HostSet): void {
  // With more boxes than the usual ones, a line for each reason and each command would not fit a screen.
  const isLarge = plugins.length > MAX_DETAILED_PLUGINS;
  const isBrief = ok && (isLarge || plugins.some(({ boxes }) => boxes.length > DEFAULT_HOSTS.boxes.length));
  printProblems(diagnostics.filter(({ code }) => !isBrief || code !== "support-missing"));
  if (!ok) {
    const errors = diagnostics.filter(({ severity }) => severity === "error").length;
    console.error(`The build failed with ${counted(errors, "error")}. ${printable(localPath(out))} is unchanged.`);
    return;
  }
  const lines = plugins.flatMap(({ name, version, boxes, remote }) => [
    `${styled("green", "Built")} ${name} ${version} into ${printable(localPath(out))}`,
    ...(isLarge ? [] : boxes.flatMap((box) => (isBrief ? briefBoxLines : boxLines)(box, hosts))),
    ...(remote ? remoteLines(remote, out) : []),
    ...(isLarge ? [] : [""]),
  ]);
  if (isBrief)
    lines.push(
      "For the reasons, run: hostpack inspect --full",
      "To try it in this machine's hosts, run: hostpack install",
    );
  for (const host of isBrief ? [] : hosts.all) {
    const names = plugins.filter(({ boxes }) => boxes.some((box) => box.name === host.box)).map(({ name }) => name);
    if (names.length)
      lines.push(
        `Install in ${host.title}:`,
        ...installLines(host, out, marketplace, names).map((line) => `  ${printable(line)}`),
      );
  }
  console.log(lines.join("\n"));
}
