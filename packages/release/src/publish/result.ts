import { type BoxName, type Diagnostic, type HostName, warning } from "@hostpack/core";
import type { MajorVersion } from "@hostpack/host-kit";
import type { PluginDiff } from "../diff/compare";
import { addressOf } from "../git/remote";
import { boxBranch, boxFolder } from "../layout";
import { type UserSteps, userSteps } from "../user-steps";
import { assetPaths } from "./assets";
import { publishedName } from "./catalogues";
import type { Candidate } from "./plugin-gate";
import type { Site } from "./site";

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
  const from = target.remote && addressOf(target.remote.url) ? target.remote : target.repository.root;
  const hasNeighbours = plan.isMarketplace || target.published.plugins().some((name) => name !== record.plugin);
  const hosts = planned.hosts.installing(Object.keys(record.boxes)).map((each) => {
    const names = {
      marketplace: publishedName(readers, target.catalogues, each.box) ?? marketplace.name,
      plugin: record.plugin,
      hasNeighbours,
    };
    const stepsIn = (version: MajorVersion): UserSteps => userSteps(planned.hosts, each, version, from, names);
    const laterMajors = each.laterMajors?.map((version) => ({
      major: Number.parseInt(version.testedVersion, 10),
      ...stepsIn(version),
    }));
    return { host: each.name, ...stepsIn(each), ...(laterMajors && { laterMajors }) };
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
