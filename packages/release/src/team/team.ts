import fs from "node:fs";
import path from "node:path";
import type { BuildPlan, PlannedPlugin } from "@hostpack/compiler";
import { Readers } from "@hostpack/compiler/open";
import { type Diagnostic, DiagnosticError, error, type HostName, hasErrors, warning } from "@hostpack/core";
import type { Host, TeamTarget } from "@hostpack/host-kit";
import { toDiagnostics } from "../failure";
import { addressOf } from "../git/remote";
import { Repository } from "../git/repository";
import { boxBranch, boxFolder } from "../layout";
import { publishedName } from "../publish/catalogues";
import { selectPlugins } from "../select";
import { userSteps } from "../user-steps";
import { addPlugins, checkEffect, fileOf, removePlugins } from "./edit-settings";
import { SettingsFile } from "./settings-file";
import { readSource, type TeamSource } from "./source";

export interface TeamOptions {
  /** The folder of the repository that the team clones. */
  repository: string;
  /** The marketplace's git URL. Default: the remote of the plugin's own repository. */
  from?: string;
  plugin?: readonly string[];
  hosts?: readonly string[];
  remove?: boolean;
  dryRun?: boolean;
}

export interface TeamHost {
  host: HostName;
  /** From the repository's folder. Absent for a host that has no project settings. */
  file?: string;
  change?: SettingsFile["change"] | "refused";
  /** What each person must still do: sentences, then commands as lists of words, then more sentences. */
  steps: string[];
  commands: string[][];
  afterwards: string[];
}

export interface TeamResult {
  ok: boolean;
  dryRun: boolean;
  repository: string;
  source: string;
  plugins: string[];
  hosts: TeamHost[];
  diagnostics: Diagnostic[];
}

interface Rollout extends TeamOptions {
  root: string;
  plan: BuildPlan;
  readers: Readers;
  source: TeamSource;
  diagnostics: Diagnostic[];
}

function toTarget({ plan, readers, source }: Rollout, { box }: Host, { plugin }: PlannedPlugin): TeamTarget {
  const branch = plan.hosts.box(box).ownBranch ? boxBranch(box, plugin.name) : undefined;
  const address = addressOf(source.url)?.toLowerCase();
  return {
    source: source.url,
    marketplace: publishedName(readers, source.catalogues, box) ?? plan.marketplace.name,
    plugin: plugin.name,
    folder: boxFolder(box, plugin.name),
    branch,
    isSource: (url) => typeof url === "string" && addressOf(url)?.toLowerCase() === address,
    isBranch: (ref) => !!ref && ref.replace(/--v\d.*$/, "") === branch,
  };
}

async function setUpHost(rollout: Rollout, host: Host, plugins: readonly PlannedPlugin[]): Promise<TeamHost> {
  const { root, remove, dryRun, diagnostics } = rollout;
  const { projectSettings } = host.adapter;
  const targets = plugins.map((planned) => toTarget(rollout, host, planned));
  const result: TeamHost = { host: host.name, steps: [], commands: [], afterwards: [] };
  if (!projectSettings) {
    if (remove) return result;
    const from = { name: "", url: rollout.source.url };
    const all = targets.map((target) => userSteps(rollout.plan.hosts, host, host, from, target));
    const steps = all.flatMap(({ byHand }) => (byHand ? `${byHand}.` : []));
    return { ...result, steps, commands: all.flatMap(({ install }) => install) };
  }
  result.file = fileOf(root, projectSettings);
  try {
    const file = new SettingsFile(root, result.file);
    if (remove) removePlugins(file, projectSettings, targets);
    else if (!addPlugins(file, host, projectSettings, targets, diagnostics).length)
      return { ...result, change: "refused" };
    result.change = file.change;
    if (!dryRun) file.save();
    if (remove) return result;
    diagnostics.push(...(await checkEffect(root, file, host, projectSettings)));
  } catch (thrown) {
    diagnostics.push(...toDiagnostics(thrown).map((each) => ({ ...each, file: result.file })));
    return { ...result, change: "refused" };
  }
  const { reader } = rollout.readers.all.find(({ name }) => name === host.name) ?? {};
  const hasHooks = plugins.some(({ plugin, boxes }) =>
    boxes.some(({ name, files }) => name === host.box && reader?.read({ name: plugin.name, files })?.hooks.length),
  );
  const afterwards =
    host.approveHooksWith && hasHooks ? [`Approve the hooks with ${host.approveHooksWith} in a new session.`] : [];
  const commands = targets.flatMap((target) => projectSettings.commands?.(target) ?? []);
  return {
    ...result,
    steps: [...projectSettings.steps],
    commands: commands.map((args) => [host.command, ...args]),
    afterwards,
  };
}

async function checkRollout({ root, plan, source }: Rollout): Promise<Diagnostic[]> {
  const unreleased = plan.plugins
    .map(({ plugin }) => plugin.name)
    .filter((name) => source.released?.includes(name) === false);
  const diagnostics: Diagnostic[] = [];
  if (unreleased.length) {
    const message = `${source.url} has no release of ${unreleased.join(", ")} yet, so hosts will find nothing there.`;
    diagnostics.push(warning("record-missing", message, "Release it first, or pull the release."));
  }
  if (!(await Repository.find(root)))
    diagnostics.push(warning("repository-unfit", `${root} is not in a git repository.`, "Check the path."));
  return diagnostics;
}

/** Edits the project settings of each of the plugins' hosts. A file that is refused does not hold back the others. */
export async function team(whole: BuildPlan, options: TeamOptions): Promise<TeamResult> {
  const plan = selectPlugins(whole, options.plugin);
  if (hasErrors(plan.diagnostics)) throw new DiagnosticError(...plan.diagnostics);
  if (!fs.statSync(options.repository, { throwIfNoEntry: false })?.isDirectory()) {
    const message = `${path.resolve(options.repository)} is not a folder.`;
    throw new DiagnosticError(error("repository-unfit", message, "Give a checkout of the team's repository."));
  }
  const root = fs.realpathSync.native(options.repository);
  const diagnostics: Diagnostic[] = [];
  const readers = await Readers.load(plan.hosts);
  const source = await readSource(plan, readers, options, diagnostics);
  const rollout: Rollout = { ...options, root, plan, readers, source, diagnostics };
  if (!options.remove) diagnostics.push(...(await checkRollout(rollout)));

  const hosts: TeamHost[] = [];
  for (const host of plan.hosts.all.filter(({ name }) => options.hosts?.includes(name) ?? true)) {
    const plugins = plan.plugins.filter(({ boxes }) => boxes.some(({ name }) => name === host.box));
    if (plugins.length) hosts.push(await setUpHost(rollout, host, plugins));
    else if (options.hosts)
      diagnostics.push(error("not-installed", `No box is built for ${host.title}.`, `Add ${host.box} to boxes.`));
  }
  const plugins = plan.plugins.map(({ plugin }) => plugin.name);
  const [ok, dryRun] = [!hasErrors(diagnostics), !!options.dryRun];
  return { ok, dryRun, repository: root, source: source.url, plugins, hosts, diagnostics };
}
