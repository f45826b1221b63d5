import fs from "node:fs";
import os from "node:os";
import path from "node:path";
import { pathToFileURL } from "node:url";
import { type BuildPlan, type PlannedPlugin, planBuild, writeOutput } from "@hostpack/compiler";
import { type BoxFile, DiagnosticError, error, hasErrors } from "@hostpack/core";
import { describeListening, listen, outliveTools } from "@hostpack/runtime/http";
import { protectStdout } from "@hostpack/runtime/process";
import { printProblems } from "../build-report";
import { type Run, UsageError } from "../command";
import { printJson } from "../output";
import { gapLines } from "../remote-report";

function choosePlugin({ plugins }: BuildPlan, name: string | undefined): PlannedPlugin | undefined {
  const servable = plugins.filter(({ remote }) => remote?.server);
  if (!name && servable.length < 2) return servable[0] ?? plugins[0];
  const chosen = plugins.find(({ plugin }) => plugin.name === name);
  if (chosen) return chosen;
  const names = (servable.length ? servable : plugins).map(({ plugin }) => plugin.name);
  throw new UsageError(`Give --plugin one of: ${names.join(", ")}.`);
}

/** Writes the server into a folder that lasts as long as this process, and imports its handler. */
async function importHandler(files: readonly BoxFile[]): Promise<Parameters<typeof listen>[0]> {
  const folder = fs.mkdtempSync(path.join(os.tmpdir(), "hostpack-serve-"));
  process.on("exit", () => fs.rmSync(folder, { recursive: true, force: true }));
  writeOutput(path.join(folder, "server"), files);
  return (await import(pathToFileURL(path.join(folder, "server", "handler.mjs")).href)).createHandler;
}

export const run: Run = async ({ positionals: [dir], flag, value }) => {
  const plan = await planBuild({ dir }, { alwaysRemote: true });
  const { diagnostics } = plan;
  if (hasErrors(diagnostics)) throw new DiagnosticError(...diagnostics.filter(({ severity }) => severity !== "note"));
  const { plugin, remote } = choosePlugin(plan, value("plugin")) ?? {};
  if (!remote?.server) {
    const fix = "Add one with: hostpack add tool <name>. A tool with hosts or needs is not served.";
    throw new DiagnosticError(error("nothing-to-serve", "There is no tool to serve.", fix));
  }
  const options = { port: value("port"), host: value("host"), allowAnonymous: flag("allow-anonymous") || undefined };
  const listening = await listen(await importHandler(remote.server.files), options).catch((thrown: Error) => {
    throw thrown.name === "SetupError" ? new UsageError(thrown.message) : thrown;
  });

  const { url, access, missingVariables } = listening;
  const { tools } = remote.server;
  const gaps = remote.gaps.filter(({ kind }) => kind === "tool" || kind === "resource");
  if (flag("json")) {
    printJson({ ok: true, plugin: plugin?.name, url, access, tools, gaps, missingVariables });
    // What the tools print must not follow the JSON. The console has kept hold of the real stdout.
    protectStdout(true);
    globalThis.console = new console.Console(process.stderr);
  } else {
    printProblems(diagnostics.filter(({ code }) => code.startsWith("bundle-")));
    console.log([describeListening(listening), `  Tools: ${tools.join(", ")}`, ...gapLines(gaps)].join("\n"));
  }
  const exit = outliveTools();
  await listening.stopped;
  return exit(0);
};
