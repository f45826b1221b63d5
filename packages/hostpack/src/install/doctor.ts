import type { BuildPlan } from "@hostpack/compiler";
import { planBuild } from "@hostpack/compiler";
import { type Diagnostic, error, type HostName, hasErrors, note, warning } from "@hostpack/core";
import { type Built, builtFromOutput, builtFromPlan, outputFolder, pickPlugin } from "./built";
import { checkNode } from "./check-node";
import { checkServers, type ServerReport } from "./check-servers";
import {
  checkApproval,
  checkCopy,
  checkLog,
  checkTwins,
  findListed,
  findNamesake,
  findRival,
  installAgain,
  nameTaken,
  pluginTaken,
} from "./findings";
import { isHealthy, type TargetOptions } from "./install";
import { findHosts, type LocalHost, reporting } from "./local-host";

export interface PluginHealth {
  name: string;
  status: "current" | "stale" | "broken" | "not-installed";
  version?: string;
  /** Where the host loads it from. */
  folder?: string;
  servers: ServerReport[];
}

export interface HostHealth {
  host: HostName;
  program: string;
  version?: string;
  testedVersion: string;
  plugins: PluginHealth[];
  diagnostics: Diagnostic[];
}

export interface DoctorResult {
  ok: boolean;
  node: { program?: string; version?: string };
  hosts: HostHealth[];
  /** Those that are about no single host. */
  diagnostics: Diagnostic[];
}

function checkVersion({ title, facts: { oldest } }: LocalHost, { version, testedVersion }: HostHealth): Diagnostic[] {
  if (oldest && version?.localeCompare(oldest.version, "en", { numeric: true }) === -1) {
    const message = `${title} ${version} is older than ${oldest.version}, which plugins need. ${oldest.before}`;
    return [warning("host-version", message, "Update it.")];
  }
  const order = version?.localeCompare(testedVersion, "en", { numeric: true });
  if (order === 0) return [];
  const compared = `${title} ${version} is ${order === 1 ? "newer" : "older"} than ${testedVersion}, which hostpack is tested with.`;
  if (order === 1) return [note("host-version", compared, "If a part misbehaves, look for a newer hostpack.")];
  const message = version ? compared : `${title} did not say which version it is.`;
  return [
    warning("host-version", message, `Update it: before ${testedVersion} a part may not load, or a guard not block.`),
  ];
}

async function examinePlugins(host: LocalHost, built: Built, health: HostHealth): Promise<void> {
  const { diagnostics } = health;
  const state = await host.state(built);
  const namesake = findNamesake(state, built);
  const fix = `Run: ${installAgain(host)}`;
  if (namesake) diagnostics.push(nameTaken(host, state, namesake));
  else if (state.unlisted?.includes(built.marketplace))
    diagnostics.push(error("install-broken", `${host.title} cannot read the marketplace in ${built.out}.`, fix));
  if (namesake || state.unlisted?.includes(built.marketplace)) return;

  for (const plugin of built.plugins.filter(({ boxes }) => boxes[host.box])) {
    const { name } = plugin;
    const listed = findListed(state, built.marketplace, name);
    if (!listed) {
      const rival = findRival(host, state, name);
      const absent = warning("not-installed", `${name} is not installed in ${host.title}, or is disabled.`, fix);
      diagnostics.push(rival ? pluginTaken(host, rival) : absent);
      health.plugins.push({ name, status: "not-installed", servers: [] });
      continue;
    }
    const faults = checkCopy(host, listed, plugin, fix);
    diagnostics.push(...faults, ...checkTwins(host, state, listed), ...checkLog(host, listed));
    const status = !faults[0] ? "current" : faults[0].code === "install-stale" ? "stale" : "broken";
    const servers = listed.enabled ? await checkServers(host, listed, diagnostics) : [];
    health.plugins.push({ name, status, version: listed.version, folder: listed.folder, servers });
  }
  if (health.plugins.some(({ folder }) => folder)) diagnostics.push(...(await checkApproval(host, built, error)));
}

function majorOf(version = ""): number {
  return Number.parseInt(version, 10);
}

async function examineHost(host: LocalHost, built: Built | undefined): Promise<HostHealth> {
  const { testedVersion, laterMajors = [] } = host.facts;
  const health: HostHealth = { host: host.name, program: host.program, testedVersion, plugins: [], diagnostics: [] };
  await reporting(health.diagnostics, async () => {
    if (!host.installer.home) {
      health.version = /\d+\.\d+\.\d+/.exec(await host.run(["--version"]))?.[0];
      const later = laterMajors.findLast((each) => majorOf(each.testedVersion) <= majorOf(health.version));
      health.testedVersion = later?.testedVersion ?? testedVersion;
      health.diagnostics.push(...checkVersion(host, health));
    }
    if (built) await examinePlugins(host, built, health);
  });
  return health;
}

/** What the installed copies should equal: the source's build, or the last good one while the source has errors. */
function expectedBuild(options: TargetOptions, plan: BuildPlan, diagnostics: Diagnostic[]): Built | undefined {
  const out = outputFolder(options);

  const errors = plan.diagnostics.filter(({ severity }) => severity === "error");
  // Outside a plugin's folder, Node and the hosts are still worth a look.
  const isElsewhere = options.dir === undefined && errors[0]?.code === "config-missing";
  diagnostics.push(...errors.map((each): Diagnostic => (isElsewhere ? { ...each, severity: "note" } : each)));
  const built = hasErrors(errors) ? builtFromOutput(out, plan) : builtFromPlan(plan, out);
  return built && pickPlugin(built, options.plugin);
}

/** Says why a plugin does not work on this machine. It writes nothing, and changes nothing in a host. */
export async function doctor(options: TargetOptions): Promise<DoctorResult> {
  const { diagnostics: aboutNode, ...node } = await checkNode(options.timeoutSeconds);
  const diagnostics: Diagnostic[] = [];
  const plan = await planBuild({ dir: options.dir });
  const built = expectedBuild(options, plan, diagnostics);
  let hosts: HostHealth[] = [];
  let needsNode = true;
  await reporting(diagnostics, async () => {
    const found = await findHosts(options, plan);
    needsNode = !found.length || found.some(({ facts }) => !facts.needsNoNode);
    hosts = await Promise.all(found.map((host) => examineHost(host, built)));
  });
  if (needsNode) diagnostics.unshift(...aboutNode);
  // It is fine to leave out some hosts, but a plugin that is installed in none is an error.
  const plugins = hosts.flatMap((host) => host.plugins);
  if (plugins.every(({ status }) => status === "not-installed")) {
    for (const found of hosts.flatMap((host) => host.diagnostics))
      if (found.code === "not-installed") found.severity = "error";
  }
  return { ok: isHealthy(diagnostics, hosts), node, hosts, diagnostics };
}
