import { type BoxName, type Diagnostic, type HostName, warning } from "@hostpack/core";
import type { MajorVersion } from "@hostpack/host-kit";
import type { PluginDiff } from "../diff/compare";
import { addressOf, cloneOf, installSource, installUrl } from "../git/remote";
import { boxBranch, boxFolder } from "../layout";
import { assetPaths } from "./assets";
import { publishedName } from "./catalogues";
import type { Candidate } from "./plugin-gate";
import type { Site } from "./site";

/** Each command is a list of words. `update` is empty until there is a git server. */
interface UserSteps {
  install: string[][];
  update: string[][];
  /** What users do where there is no command for it. */
  byHand?: string;
}

/**
 * One plugin of a release.
 * @example for (const { tag, assets } of result.plugins.filter(({ changed }) => changed)) console.log(tag, assets);
 */
export interface ReleasedPlugin {
  name: string;
  version: string;
  tag: string;
  /** False when the marketplace had this very content already. */
  changed: boolean;
  /** `path` is from the marketplace's root. `branch` is for a box that has one of its own. */
  boxes: { name: BoxName; path: string; hash: string; branch?: string }[];
  /** The absolute paths of the zips and of their checksums. */
  assets: string[];
  diff: PluginDiff;
  /** What users run in each host. */
  hosts: (UserSteps & {
    host: HostName;
    /** For a host whose later major versions have commands of their own. */
    laterMajors?: (UserSteps & { major: number })[];
  })[];
}

/**
 * What `release` did, or in a dry run would do.
 * @example if (result.ok && result.commit) console.log(`Released as ${result.commit}`);
 */
export interface ReleaseResult {
  /** False when a diagnostic is an error. Without a `commit`, this run then published nothing. */
  ok: boolean;
  dryRun: boolean;
  /** Absent when the run ended before it had read the marketplace. */
  marketplace?: { name: string; dir: string; branch?: string; remote?: string };
  plugins: ReleasedPlugin[];
  /** The paths that the commit writes and removes, from the marketplace's root. */
  files: { written: string[]; removed: string[] };
  /** The commit that this run made. */
  commit?: string;
  /** The boxes' own branches that this run moves, here or on the remote. */
  branches: string[];
  pushed: boolean;
  /** The tags of the releases that still wait for a push. */
  unpushed: string[];
  diagnostics: Diagnostic[];
}

export function describePlugin({ plan, readers, target, marketplace }: Site, candidate: Candidate): ReleasedPlugin {
  const { planned, record, tag, isNew, diff } = candidate;
  // A remote that is a folder is a bare repository as a rule, from which hosts do not install.
  const server = addressOf(target.remote?.url) ? target.remote : undefined;
  const source = server ? installSource(server) : target.repository.root;
  const hosts = planned.hosts.installing(Object.keys(record.boxes)).map((each) => {
    const { name: host, box, command } = each;
    const { catalogue, ownBranch } = planned.hosts.box(box);
    // With neither to send the host to the box, users install its folder from a clone of their own.
    const clone = server && !catalogue && !ownBranch ? cloneOf(server) : undefined;
    const what = {
      ...(server && ownBranch ? { source: installUrl(server), branch: boxBranch(box, record.plugin) } : { source }),
      marketplace: publishedName(readers, target.catalogues, box) ?? marketplace.name,
      plugin: record.plugin,
      folder: `${server ? cloneOf(server).folder : source}/${boxFolder(box, record.plugin)}`,
    };
    const typed = (commands: string[][]): string[][] => commands.map((args) => [command, ...args]);
    const stepsIn = ({ installCommands, updateCommands, installByHand }: MajorVersion): UserSteps => {
      const update = server ? typed(updateCommands?.(what) ?? []) : [];
      const install = typed(installCommands(what));
      if (!install.length && installByHand) return { install, update, byHand: installByHand(what) };
      return clone ? { install: [clone.create, ...install], update: [clone.refresh, ...update] } : { install, update };
    };
    const laterMajors = each.laterMajors?.map((version) => ({
      major: Number.parseInt(version.testedVersion, 10),
      ...stepsIn(version),
    }));
    return { host, ...stepsIn(each), ...(laterMajors && { laterMajors }) };
  });
  const boxes = planned.boxes.map(({ name, layout }) => ({
    name,
    path: boxFolder(name, record.plugin),
    hash: record.boxes[name]?.hash ?? "",
    ...(layout.ownBranch && { branch: boxBranch(name, record.plugin) }),
  }));
  const { zips, checksums } = assetPaths(plan.dir, candidate);
  return {
    name: record.plugin,
    version: record.version,
    tag,
    changed: isNew,
    boxes,
    assets: [...zips, checksums],
    diff,
    hosts,
  };
}

export function approvalWarnings({ readers }: Site, { planned, record, previous }: Candidate): Diagnostic[] {
  return readers.all.flatMap(({ title, box, approveHooksWith, hookCondition = "", reader }) => {
    const files = planned.boxes.find((each) => each.name === box)?.files;
    if (!approveHooksWith || !files || !reader.read({ name: record.plugin, files })?.hooks.length) return [];
    const message =
      `${title} users will be asked to approve the hooks of ${record.plugin}${previous ? " again" : ""}. ${hookCondition}`.trim();
    return [
      warning("hooks-need-approval", message, `Tell them to open ${approveHooksWith} in ${title}.`, { boxes: [box] }),
    ];
  });
}
