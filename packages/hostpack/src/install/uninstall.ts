import fs from "node:fs";
import path from "node:path";
import type { BuildPlan } from "@hostpack/compiler";
import { BUILT_IN_HOSTS, planBuild } from "@hostpack/compiler";
import { DiagnosticError, hasErrors } from "@hostpack/core";
import type { HostState, PluginId } from "@hostpack/host-kit";
import { type Built, builtFromOutput, builtFromPlan, isAddedFrom, outputFolder, pickPlugin } from "./built";
import { findNamesake } from "./findings";
import { type ChangeResult, type HostChange, isHealthy, runCommands, type TargetOptions } from "./install";
import { findHosts, type LocalHost, reporting } from "./local-host";

export interface UninstallOptions extends TargetOptions {
  dryRun?: boolean;
}

/** The output folder is asked first: it is what the hosts were given, and a broken source must not stand in the way. */
function findBuilt(options: TargetOptions, plan: BuildPlan): Built {
  const out = outputFolder(options);
  const written = builtFromOutput(out, plan);
  if (written) return written;

  if (!plan.marketplace.name && hasErrors(plan.diagnostics)) throw new DiagnosticError(...plan.diagnostics);
  return builtFromPlan(plan, out);
}

function installedFrom(state: HostState, marketplace: string, built: Built): (PluginId & { scope?: string })[] {
  if (state.unlisted?.includes(marketplace)) return built.plugins.map(({ name }) => ({ name, marketplace }));
  return state.plugins.filter((plugin) => plugin.marketplace === marketplace);
}

/** Only what came from this output folder is removed, under whatever name the host knows it. */
async function removeFrom(
  host: LocalHost,
  state: HostState,
  built: Built,
  { plugin: only, dryRun = false }: UninstallOptions,
  change: HostChange,
): Promise<void> {
  const { installer, title } = host;
  const added = state.marketplaces.filter((each) => isAddedFrom(each, built.out)).map(({ name }) => name);
  for (const marketplace of installer.marketplaces ? added : [built.marketplace]) {
    const installed = installedFrom(state, marketplace, built);
    const chosen = installed.filter(({ name }) => only === undefined || name === only);
    const removed = chosen.filter(({ scope }) => !scope);
    for (const plugin of removed) {
      await runCommands(host, installer.uninstall(plugin), change, dryRun);
      change.plugins.push(plugin.name);
      const data = host.dataFolder(plugin);
      change.notes.push(
        fs.existsSync(data)
          ? `The data folder of ${plugin.name} stays, with any settings.json in it: ${data}`
          : `${plugin.name} has no data folder here.`,
      );
    }
    for (const { name, scope } of chosen.filter((plugin) => plugin.scope))
      change.notes.push(`${name} stays installed for ${scope}, and so does its marketplace.`);
    // A host may take the plugins that remain, and their data, along with the marketplace.
    if (installer.marketplaces && removed.length === installed.length)
      await runCommands(host, installer.marketplaces.remove(marketplace), change, dryRun);
  }
  if (change.plugins.length && installer.uninstallLoses)
    change.notes.push(`${title} deletes ${installer.uninstallLoses}.`);
  const namesake = findNamesake(state, built);
  if (namesake)
    change.notes.push(`The marketplace ${namesake.name} comes from ${namesake.source}, and was left alone.`);
}

/** Removes the build from the hosts, through their own commands. Data folders stay. */
export async function uninstall(options: UninstallOptions): Promise<ChangeResult> {
  const source = await planBuild({ dir: options.dir });
  // A config that is broken names no hosts, but the output folder shows which it had.
  const inOutput = BUILT_IN_HOSTS.all.filter(({ box }) => fs.existsSync(path.join(outputFolder(options), box)));
  const plan = { ...source, hosts: source.hosts.with(inOutput) };
  const hosts = await findHosts(options, plan);
  const built = findBuilt(options, plan);
  const looked = await Promise.all(
    hosts.map(async (host) => {
      const change: HostChange = { host: host.name, commands: [], plugins: [], notes: [], diagnostics: [] };
      let state: HostState | undefined;
      await reporting(change.diagnostics, async () => {
        state = await host.state(built);
      });
      return { host, change, state };
    }),
  );
  // A host may still have a plugin that the source no longer does.
  const listed = looked.flatMap(({ state }) => state?.plugins ?? []);
  if (!listed.some(({ name, marketplace }) => name === options.plugin && marketplace === built.marketplace))
    pickPlugin(built, options.plugin);
  await Promise.all(
    looked.map(
      ({ host, change, state }) =>
        state && reporting(change.diagnostics, () => removeFrom(host, state, built, options, change)),
    ),
  );
  const changes = looked.map(({ change }) => change);
  const { out, marketplace } = built;
  return { ok: isHealthy([], changes), dryRun: !!options.dryRun, out, marketplace, hosts: changes, diagnostics: [] };
}
