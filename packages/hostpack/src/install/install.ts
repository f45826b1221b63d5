import fs from "node:fs";
import path from "node:path";
import { applyPlan, planBuild } from "@hostpack/compiler";
import { type Diagnostic, DiagnosticError, error, type HostName, hasErrors, note, warning } from "@hostpack/core";
import type { HostState, InstallStep, ListedPlugin } from "@hostpack/host-kit";
import { type Built, boxFolder, builtFromPlan, isAddedFrom, outputFolder, pickPlugin } from "./built";
import { checkNode } from "./check-node";
import {
  checkApproval,
  checkCopy,
  checkTwins,
  findListed,
  findNamesake,
  findRival,
  nameTaken,
  pluginTaken,
} from "./findings";
import { findHosts, type HostChoice, type LocalHost, reporting } from "./local-host";

export interface TargetOptions extends HostChoice {
  dir?: string;
  out?: string;
  /** One plugin of a marketplace. Default: all. */
  plugin?: string;
}

export interface InstallOptions extends TargetOptions {
  dryRun?: boolean;
  /** Take the place of a marketplace of the same name from another source, or of a plugin in a host that has none. */
  replace?: boolean;
}

export interface HostChange {
  host: HostName;
  /** The commands that changed the host, or in a dry run would. Any other step is a comment, which starts with `#`. */
  commands: string[];
  /** The plugins that were installed or removed, or in a dry run would be. */
  plugins: string[];
  /** What the user should know or do next, as sentences. */
  notes: string[];
  diagnostics: Diagnostic[];
}

export interface ChangeResult {
  ok: boolean;
  dryRun: boolean;
  out: string;
  marketplace: string;
  hosts: HostChange[];
  /** Those that are about no single host. */
  diagnostics: Diagnostic[];
}

export function isHealthy(
  diagnostics: readonly Diagnostic[],
  hosts: readonly { diagnostics: Diagnostic[] }[],
): boolean {
  return !hasErrors([...diagnostics, ...hosts.flatMap((host) => host.diagnostics)]);
}

export async function runCommands(
  host: LocalHost,
  commands: readonly InstallStep[],
  change: HostChange,
  dryRun: boolean,
  env?: Record<string, string>,
): Promise<void> {
  for (const args of commands) {
    if (!Array.isArray(args)) {
      if (!dryRun) host.changeFiles(args);
      change.commands.push(`# ${args.does}`);
      continue;
    }
    if (!dryRun) await host.run(args, env);
    change.commands.push(host.commandLine(args));
  }
}

function marketplaceCommands(host: LocalHost, state: HostState, built: Built, replace: boolean): string[][] {
  const { marketplaces } = host.installer;
  if (!marketplaces) return [];
  const { marketplace, out } = built;
  const formerName = state.marketplaces.find((added) => added.name !== marketplace && isAddedFrom(added, out))?.name;
  if (formerName) {
    const message = `${host.title} knows ${out} as the marketplace ${formerName}, but it is now named ${marketplace}.`;
    const fix = `Run hostpack uninstall --host ${host.name}, then install again. The data folder has the old name.`;
    throw new DiagnosticError(error("marketplace-taken", message, fix));
  }
  const namesake = findNamesake(state, built);
  if (namesake && !replace) throw new DiagnosticError(nameTaken(host, state, namesake));
  if (namesake) return marketplaces.move(marketplace, out);
  return state.marketplaces.some(({ name }) => name === marketplace) ? [] : marketplaces.add(out);
}

/** Hosts report success for a plugin that they cannot load, so each is asked what it now has. */
async function verify(host: LocalHost, built: Built): Promise<Diagnostic[]> {
  const state = await host.state(built);
  const fix = `Run hostpack check. If that finds nothing, run hostpack uninstall --host ${host.name} and install again.`;
  const found = built.plugins.flatMap((plugin) => {
    const listed = findListed(state, built.marketplace, plugin.name);
    if (!listed)
      return [
        error("install-broken", `${host.title} accepted the install of ${plugin.name}, but does not list it.`, fix),
      ];
    return [...checkCopy(host, listed, plugin, fix), ...checkTwins(host, state, listed)];
  });
  return [...found, ...(await checkApproval(host, built, warning))];
}

/** Gives a function that puts the user's settings back, after the host has replaced the folder that held them. */
function rememberSettings({ installer }: LocalHost, listed: ListedPlugin | undefined): (() => void) | undefined {
  const file = installer.settingsFile && listed?.folder && path.join(listed.folder, installer.settingsFile);
  if (!file || !fs.existsSync(file)) return undefined;
  const settings = fs.readFileSync(file);
  return () => fs.writeFileSync(file, settings, { mode: 0o600 });
}

/** Puts a build that has been written into one host. */
export async function installInto(
  host: LocalHost,
  whole: Built,
  { dryRun = false, replace = false, hosts }: InstallOptions,
): Promise<HostChange> {
  const change: HostChange = { host: host.name, commands: [], plugins: [], notes: [], diagnostics: [] };
  const built = { ...whole, plugins: whole.plugins.filter(({ boxes }) => boxes[host.box]) };
  const { marketplace } = built;
  if (!built.plugins.length) {
    const message = `${host.title} reads the ${host.box} box, which this build does not have.`;
    change.diagnostics.push((hosts ? error : note)("not-installed", message, "Add it to boxes in the config."));
    return change;
  }
  await reporting(change.diagnostics, async () => {
    const state = await host.state(built);
    const rivals = built.plugins.flatMap(({ name }) => findRival(host, state, name) ?? []);
    if (rivals.length && !replace) throw new DiagnosticError(...rivals.map((rival) => pluginTaken(host, rival)));
    await runCommands(host, marketplaceCommands(host, state, built, replace), change, dryRun);
    const namesake = findNamesake(state, built);
    if (namesake) change.notes.push(`This build takes the place of the marketplace from ${namesake.source}.`);
    for (const { name, version = "" } of built.plugins) {
      const listed = findListed(state, marketplace, name) ?? findRival(host, state, name);
      const plugin = { name, marketplace, version, folder: boxFolder(built, host.box, name) };
      const commands = host.installer.install(plugin, listed?.scope ? undefined : listed);
      const restoreSettings = dryRun ? undefined : rememberSettings(host, listed);
      await runCommands(host, commands, change, dryRun, host.installer.installEnv);
      restoreSettings?.();
      change.plugins.push(name);
    }
    if (dryRun) return;
    change.diagnostics.push(...(await verify(host, built)));
    if (!hasErrors(change.diagnostics)) change.notes.push(`To load it, ${host.installer.reload}.`);
  });
  return change;
}

/** Builds, then installs through each host's own commands. A dry run writes nothing, and only asks for the hosts' lists. */
export async function install(options: InstallOptions): Promise<ChangeResult> {
  const { dryRun = false } = options;

  const out = outputFolder(options);
  const plan = await planBuild({ dir: options.dir });
  const hosts = await findHosts(options, plan);
  const refuse = (found: readonly Diagnostic[]): void => {
    if (hasErrors(found)) throw new DiagnosticError(...found.filter(({ severity }) => severity !== "note"));
  };
  refuse(plan.diagnostics);
  const built = pickPlugin(builtFromPlan(plan, out), options.plugin);
  if (!dryRun) refuse(applyPlan(plan, out).diagnostics);

  const [node, changes] = await Promise.all([
    checkNode(options.timeoutSeconds),
    Promise.all(hosts.map((host) => installInto(host, built, options))),
  ]);
  const diagnostics = [
    ...plan.diagnostics.filter(({ severity }) => severity !== "note"),
    ...node.diagnostics.map((each): Diagnostic => ({ ...each, severity: "warning" })),
  ];
  const ok = isHealthy(diagnostics, changes) && changes.some(({ plugins }) => plugins.length > 0);
  return { ok, dryRun, out, marketplace: built.marketplace, hosts: changes, diagnostics };
}
