import fs from "node:fs";
import { readFolder } from "@hostpack/compiler/open";
import { type BoxFile, type Diagnostic, DiagnosticError, error, someOf, warning } from "@hostpack/core";
import { type AddedMarketplace, type HostState, idOf, type ListedPlugin } from "@hostpack/host-kit";
import { counted } from "../cli/output";
import { type Built, type BuiltPlugin, differingPaths, isAddedFrom } from "./built";
import type { LocalHost } from "./local-host";
import { readLog } from "./read-log";

// What `install` and `doctor` both look for in a host.

const LITTER = /(^|\/)(\.DS_Store|Thumbs\.db|desktop\.ini)$/;
const RECENT_MILLISECONDS = 86_400_000;

export function installAgain(host: LocalHost): string {
  return `hostpack install --host ${host.name}`;
}

/** The marketplace that has this build's name in the host and comes from somewhere else. */
export function findNamesake({ marketplaces }: HostState, { marketplace, out }: Built): AddedMarketplace | undefined {
  return marketplaces.find((added) => added.name === marketplace && !isAddedFrom(added, out));
}

export function nameTaken(host: LocalHost, state: HostState, { name, source }: AddedMarketplace): Diagnostic {
  const installed = state.plugins.filter(({ marketplace }) => marketplace === name).map((plugin) => plugin.name);
  const users = installed.length ? `, with ${someOf(installed)} installed` : "";
  return error(
    "marketplace-taken",
    `${host.title} already has a marketplace named ${name}, from ${source}${users}.`,
    `To use this build in its place, keeping data and settings, run: ${installAgain(host)} --replace`,
  );
}

/** In a host without marketplaces: the plugin of this name that was installed from somewhere else. */
export function findRival({ installer }: LocalHost, state: HostState, name: string): ListedPlugin | undefined {
  return installer.marketplaces ? undefined : findListed(state, "", name);
}

export function pluginTaken(host: LocalHost, { name, source, folder }: ListedPlugin): Diagnostic {
  return error(
    "marketplace-taken",
    `${host.title} already has a plugin named ${name}, from ${source ?? folder}.`,
    `To use this build in its place, run: ${installAgain(host)} --replace`,
  );
}

/** The user's own installation comes before one for a project. */
export function findListed({ plugins }: HostState, marketplace: string, name: string): ListedPlugin | undefined {
  const listed = plugins.filter((plugin) => plugin.marketplace === marketplace && plugin.name === name);
  return listed.find(({ scope }) => !scope) ?? listed[0];
}

export function installedFiles({ facts }: LocalHost, { folder }: ListedPlugin): readonly BoxFile[] {
  const files = folder && fs.existsSync(folder) ? readFolder(folder).files : [];
  return files.filter(({ path }) => !LITTER.test(path) && !facts.ownFiles?.test(path));
}

/** What the host says of the plugin, and how the files that it loads differ from the build. */
export function checkCopy(host: LocalHost, listed: ListedPlugin, plugin: BuiltPlugin, fix: string): Diagnostic[] {
  const broken = (message: string): Diagnostic => error("install-broken", message, fix);
  if (!listed.enabled) return [broken(`${listed.name} is disabled in ${host.title}.`)];
  const refusals = listed.errors.map((cause) => broken(`${host.title} cannot load ${listed.name}: ${cause}`));
  const differing = differingPaths(plugin.boxes[host.box] ?? [], installedFiles(host, listed));
  if (!differing.length) return refusals;
  const message = `${host.title} loads ${listed.name} from ${listed.folder ?? "another place"}, which is out of date: ${someOf(differing)}.`;
  return [...refusals, error("install-stale", message, fix)];
}

export function checkLog(host: LocalHost, listed: ListedPlugin): Diagnostic[] {
  const failures = readLog(host.dataFolder(listed), listed.name).filter(
    ({ level, time }) => level === "error" && Date.now() - Date.parse(time) < RECENT_MILLISECONDS,
  );
  const last = failures.at(-1);
  if (!last) return [];
  const message = `${listed.name} had ${counted(failures.length, "failure")} in ${host.title} in the last day. The latest, at ${last.time}: ${last.text}`;
  return [warning("recent-failures", message, `To see them all, run: hostpack logs --host ${host.name}`)];
}

export function checkTwins(host: LocalHost, { plugins }: HostState, { name, marketplace }: ListedPlugin): Diagnostic[] {
  return plugins
    .filter((other) => other.name === name && other.marketplace !== marketplace && other.enabled)
    .map((other) =>
      warning(
        "plugin-twice",
        `${host.title} also has ${idOf(other)}, whose parts may load beside this build's or in their place.`,
        "Disable or uninstall that one while you work on this one.",
      ),
    );
}

/** One finding for each plugin whose hooks wait for approval. It only asks: approving is the user's decision. */
export async function checkApproval(
  host: LocalHost,
  { marketplace, plugins }: Built,
  report: typeof error,
): Promise<Diagnostic[]> {
  const { approval } = host.installer;
  const hooked = plugins.filter(
    ({ name, boxes }) => host.reader?.read({ name, files: boxes[host.box] ?? [] })?.hooks.length,
  );
  if (!approval || !hooked.length) return [];
  try {
    const waiting = await approval.waiting(host);
    return hooked
      .filter(({ name }) => waiting.includes(idOf({ name, marketplace })))
      .map(({ name }) => {
        const message = `The hooks of ${name} are waiting for your approval. ${host.facts.hookCondition ?? ""}`.trim();
        return report("hooks-untrusted", message, approval.how);
      });
  } catch (thrown) {
    if (!(thrown instanceof DiagnosticError)) throw thrown;
    const message = `${host.title} runs no hook until you approve them, and did not say whether you have: ${thrown.diagnostics[0]?.message}`;
    return [warning("hooks-untrusted", message, approval.how)];
  }
}
