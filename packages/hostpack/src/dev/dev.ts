import { type BoxName, type Diagnostic, type HostName, hasErrors } from "@hostpack/core";
import type { Host } from "@hostpack/host-kit";
import { requireKnown } from "../cli/known-names";
import { type Built, builtFromPlan, differingPaths, outputFolder, pickPlugin } from "../install/built";
import { type HostChange, installInto, type TargetOptions } from "../install/install";
import { findHosts, type LocalHost } from "../install/local-host";
import { type Round, watchBuilds } from "./watch-builds";

export interface DevOptions extends TargetOptions {
  /** Install after the first good build, and again wherever a host runs a copy. */
  install?: boolean;
}

/** One build, as `hostpack dev --json` prints it. */
export interface DevBuild {
  /** False when a diagnostic is an error; the output then still holds the last good build. */
  ok: boolean;
  out: string;
  /** The files whose change caused it. Empty for the first build. */
  trigger: string[];
  milliseconds: number;
  /** The plugins that differ from the last good build, with the boxes in which they do. */
  changed: { name: string; version: string; boxes: BoxName[] }[];
  /** What each host needs in order to pick the change up. */
  pickUp: { host: HostName; how: string }[];
  /** What `--install` did. */
  installs: HostChange[];
  diagnostics: Diagnostic[];
}

function changedPlugins(now: Built, before: Built | undefined): DevBuild["changed"] {
  return now.plugins.flatMap(({ name, version = "", boxes }) => {
    const earlier = before?.plugins.find((plugin) => plugin.name === name)?.boxes;
    const differing = (Object.keys(boxes) as BoxName[]).filter(
      (box) => differingPaths(boxes[box] ?? [], earlier?.[box] ?? []).length,
    );
    return differing.length ? [{ name, version, boxes: differing }] : [];
  });
}

async function pickUpIn(
  host: Host,
  { plugins }: Round["plan"],
  changed: DevBuild["changed"],
  isCopied: boolean,
): Promise<string> {
  const { copies, reload = "install it again", approval } = (await host.adapter.install?.()) ?? {};
  const hasHooks = plugins
    .filter(({ plugin }) => changed.some(({ name }) => name === plugin.name))
    .some(({ boxes }) => boxes.find((box) => box.name === host.box)?.plugin.hooks.length);
  const copy = copies && !isCopied ? `run hostpack install --host ${host.name}, then ` : "";
  return `${copy}${reload}${approval && hasHooks ? ", and approve its hooks" : ""}`;
}

/** Builds on every change until `signal` aborts. The whole marketplace is built; `plugin` narrows what is told and installed. */
export async function* dev(options: DevOptions, signal: AbortSignal): AsyncGenerator<DevBuild> {
  const out = outputFolder(options);
  let targets: LocalHost[] | undefined;
  /** What each host was last given without an error. */
  const installed = new Map<HostName, Built>();
  let lastGood: Built | undefined;

  async function installChanges(built: Built): Promise<HostChange[]> {
    const installs = (targets ?? []).map(async (host): Promise<HostChange[]> => {
      const before = installed.get(host.name);
      const needed = changedPlugins(built, before)
        .filter(({ boxes }) => boxes.includes(host.box))
        .filter(({ name }) => host.installer.copies || !before?.plugins.some((plugin) => plugin.name === name));
      if (!needed.length) return [];
      const plugins = built.plugins.filter((plugin) => needed.some(({ name }) => name === plugin.name));
      const change = await installInto(host, { ...built, plugins }, options);
      if (!hasErrors(change.diagnostics)) installed.set(host.name, built);
      return [change];
    });
    return (await Promise.all(installs)).flat();
  }

  for await (const { plan, result, trigger, milliseconds } of watchBuilds(options.dir ?? ".", out, signal)) {
    const { ok, diagnostics } = result;
    if (ok) requireKnown("host", options.hosts, plan);
    if (options.install) targets ??= await findHosts(options, plan);
    const report: DevBuild = { ok, out, trigger, milliseconds, changed: [], pickUp: [], installs: [], diagnostics };
    if (ok) {
      const built = pickPlugin(builtFromPlan(plan, out), options.plugin);
      report.changed = changedPlugins(built, lastGood);
      report.installs = await installChanges(built);
      const wanted = targets?.map(({ name }) => name) ?? options.hosts ?? plan.hosts.names;
      for (const host of plan.hosts.installing(report.changed.flatMap(({ boxes }) => boxes))) {
        if (wanted.includes(host.name))
          report.pickUp.push({
            host: host.name,
            how: await pickUpIn(host, plan, report.changed, installed.get(host.name) === built),
          });
      }
      lastGood = built;
    }
    yield report;
  }
}
