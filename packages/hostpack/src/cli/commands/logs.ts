import { setTimeout as sleep } from "node:timers/promises";
import { type BuildPlan, incompleteAdapter, planBuild } from "@hostpack/compiler";
import { DiagnosticError, type HostName, spellHidden } from "@hostpack/core";
import { builtFromOutput, builtFromPlan, outputFolder, pickPlugin } from "../../install/built";
import { targetOptions } from "../../install/flags";
import type { TargetOptions } from "../../install/install";
import { type LogLine, readLogs } from "../../install/read-log";
import type { Run } from "../command";
import { chosenHosts } from "../known-names";
import { printable, printJson, styled } from "../output";

const POLL_MILLISECONDS = 300;
const COLOURS = { error: "red", warning: "yellow", info: "cyan", debug: "dim" } as const;

/** The log matters most when something is broken, so a source with errors is no obstacle. */
function pluginNames(options: TargetOptions, plan: BuildPlan): string[] {
  const out = outputFolder(options);
  const built = plan.plugins.length ? builtFromPlan(plan, out) : builtFromOutput(out, plan);
  if (!built) throw new DiagnosticError(...plan.diagnostics.filter(({ severity }) => severity === "error"));
  return pickPlugin(built, options.plugin).plugins.map(({ name }) => name);
}

async function hostsToRead(
  wanted: readonly HostName[] | undefined,
  plan: BuildPlan,
): Promise<Parameters<typeof readLogs>[0]> {
  const known = chosenHosts(wanted, plan).map(async (host) => {
    const installer = await host.adapter.install?.();
    if (installer) return { name: host.name, installer };
    throw new DiagnosticError(incompleteAdapter(host, "installer", "hostpack cannot find its data folders"));
  });
  return [...(await Promise.all(known)), ...(wanted ? [] : [{ name: "unknown" as const }])];
}

function formatLine({ time, level, host, plugin, source, text }: LogLine): string {
  const label = styled(Object.hasOwn(COLOURS, level) ? COLOURS[level] : "dim", printable(level));
  const lines = text.split("\n").map(printable);
  return `${styled("dim", printable(time))} ${label} ${printable(`${host} ${plugin} ${source}`)}: ${lines.join("\n  ")}`;
}

async function follow(read: () => LogLine[], print: (line: LogLine) => void): Promise<never> {
  // Entries have no number, and two can be equal, so each is known by its text and by how often that has come.
  for (let printed = new Map<string, number>(); ; await sleep(POLL_MILLISECONDS)) {
    const seen = new Map<string, number>();
    for (const line of read()) {
      const key = JSON.stringify(line);
      const count = (seen.get(key) ?? 0) + 1;
      seen.set(key, count);
      if (count > (printed.get(key) ?? 0)) print(line);
    }
    printed = seen;
  }
}

export const run: Run = async (invocation) => {
  const options = targetOptions(invocation);
  const plan = await planBuild({ dir: options.dir });
  const plugins = pluginNames(options, plan);
  const hosts = await hostsToRead(options.hosts, plan);
  const read = (): LogLine[] => readLogs(hosts, plugins);
  const json = invocation.flag("json");
  const print = (line: LogLine): void => console.log(json ? spellHidden(JSON.stringify(line), "") : formatLine(line));
  if (invocation.flag("follow")) return follow(read, print);
  const entries = read();
  if (json) printJson({ ok: true, entries });
  else if (entries.length) entries.forEach(print);
  else console.log("Nothing has been logged. To log each event and answer, start the host with HOSTPACK_DEBUG=1.");
  return 0;
};
