import path from "node:path";
import { findConfig, type PlannedPlugin } from "@hostpack/compiler";
import { type Diagnostic, error, warning } from "@hostpack/core";
import compare from "semver/functions/compare";
import prerelease from "semver/functions/prerelease";
import { bumpBetween, listed } from "../diff/change";
import { comparePlugin, type PluginDiff } from "../diff/compare";
import { isStoredAs } from "../git/objects";
import { addressOf } from "../git/remote";
import { boxFolder, recordPath, tagName } from "../layout";
import { haveSameBoxes, parseRecord, RECORD_FORMAT, type ReleaseRecord } from "../record/record";
import { takeSnapshot } from "../record/snapshot";
import { entriesOf } from "./catalogues";
import type { Site } from "./site";

/** One plugin that is about to be released. */
export interface Candidate {
  planned: PlannedPlugin;
  record: ReleaseRecord;
  previous?: ReleaseRecord;
  diff: PluginDiff;
  tag: string;
  /** False when the marketplace has this very content already. */
  isNew: boolean;
}

export async function toCandidate(site: Site, planned: PlannedPlugin, hostpack: string): Promise<Candidate> {
  const { plan, source, target, isOwn } = site;
  const { boxes, surface, ...identity } = await takeSnapshot(plan, planned, hostpack);
  const origin = {
    commit: source.published.head ?? "",
    folder: source.repository.relative(path.join(plan.dir, planned.folder)),
    repository: isOwn ? "." : (addressOf(source.remote?.url) ?? addressOf(planned.plugin.repository)),
  };
  const record: ReleaseRecord = { format: RECORD_FORMAT, ...identity, source: origin, boxes, surface };
  const previous = await target.published.record(record.plugin);
  const diff = comparePlugin(previous, record, planned);
  const isNew = !previous || !haveSameBoxes(previous, record);
  return { planned, record, previous, diff, tag: tagName(record.plugin, record.version), isNew };
}

/** Says who holds the name, unless it is free or this plugin does. */
async function findHolder(
  { plan, source, target }: Site,
  { record, previous }: Candidate,
): Promise<string | undefined> {
  const folders = Object.keys({ ...record.boxes, ...previous?.boxes }).map((box) => boxFolder(box, record.plugin));
  const stranger = entriesOf(target.catalogues).find(
    ({ name, folder = "" }) => name.toLowerCase() === record.plugin && !(previous && folders.includes(folder)),
  );
  if (stranger) return `an entry of ${stranger.file} that hostpack did not release`;
  if (!previous) {
    const used = plan.hosts.boxNames
      .map((box) => boxFolder(box, record.plugin))
      .find((each) => target.published.filesUnder(each).length);
    return used && `the files in ${used}, which have no release record`;
  }
  const { commit, folder, repository } = previous.source;
  const isOurs = (repository && repository === record.source.repository) || (await source.repository.commitOf(commit));
  if (!isOurs) return `a plugin from ${repository && repository !== "." ? repository : "another repository"}`;
  const hasMoved = folder === record.source.folder || !findConfig(path.join(source.repository.root, folder));
  // A marketplace's root has a config too, and a plugin may have moved from there into it.
  const isRoot = record.source.folder.startsWith(folder && `${folder}/`);
  return hasMoved || isRoot ? undefined : `the plugin in ${folder}`;
}

function checkPrerelease(
  { isOwn, plan, marketplace }: Site,
  { record, previous }: Candidate,
  file: string,
): Diagnostic[] {
  if (!prerelease(record.version)) return [];
  const harm = `${record.version} is a prerelease, and hosts update to any version that differs`;
  if (isOwn || marketplace.name === plan.marketplace.name) {
    const fix = `Release it with --to, into a separate marketplace that is not named ${plan.marketplace.name}.`;
    return [error("prerelease-misplaced", `${harm}.`, fix, { file })];
  }
  if (!previous || prerelease(previous.version)) return [];
  const message = `${harm}: all who have ${previous.version} from ${marketplace.name} will get it.`;
  return [warning("prerelease-misplaced", message, "Go on only if that marketplace is meant for testers.", { file })];
}

function checkVersion({ record, previous, diff }: Candidate, file: string, allowSmallBump: boolean): Diagnostic[] {
  if (!previous) return [];
  const { plugin, version } = record;
  const [first, second] = diff.changes;
  const why = first ? ` ${second ? `The largest of ${diff.changes.length} changes` : "The change"}: ${first.text}` : "";
  const byHand = diff.next ? `set the version to ${diff.next}` : "raise the version";
  const fix = `Run hostpack diff --changeset and then changeset version, or ${byHand} by hand. Then commit.`;
  if (version === previous.version) {
    const cause = diff.onlyHostpack ? ", only because a newer hostpack built it" : "";
    const message = `${plugin} ${version} is released, and its content has changed${cause}. Hosts would keep the old files.`;
    return [error("version-reused", message + why, fix, { file })];
  }
  if (compare(version, previous.version) <= 0) {
    const message = `${plugin} ${version} is not above the released ${previous.version}.`;
    return [error("version-lower", message, "To go back, release the old content under a higher version.", { file })];
  }
  if (diff.versionFits) return [];
  const message = `${plugin} ${previous.version} to ${version} is a ${bumpBetween(previous.version, version)} bump, and the changes need a ${diff.bump} one.${why}`;
  return allowSmallBump
    ? [warning("bump-too-small", message, "Say so in the changelog.", { file })]
    : [error("bump-too-small", message, `${fix} To release it as it is, add --allow-small-bump.`, { file })];
}

/** A release that was reverted keeps its tag, and only the same content may come back under it. */
async function checkTag({ target }: Site, { record, previous, tag }: Candidate, file: string): Promise<Diagnostic[]> {
  const commit = target.tags.get(tag);
  if (!commit || previous?.version === record.version) return [];
  const data = await target.repository.fileAt(commit, recordPath(record.plugin));
  const tagged = data && parseRecord(data, `${tag}:${recordPath(record.plugin)}`);
  if (tagged && haveSameBoxes(tagged, record)) return [];
  if (tagged?.version !== record.version) {
    const message = `The tag ${tag} exists, but does not mark a release that hostpack made.`;
    return [error("tag-taken", message, "Raise the version, or delete the tag if it was never pushed.", { file })];
  }
  const message = `${record.plugin} ${record.version} was released before with other content, under the tag ${tag}.`;
  return [error("version-reused", message, "Raise the version.", { file })];
}

function checkUntouched({ target: { published } }: Site, { planned, record }: Candidate): Diagnostic[] {
  const altered = planned.boxes.flatMap((box) => {
    const folder = boxFolder(box.name, record.plugin);
    const files = new Map(box.files.map((file) => [`${folder}/${file.path}`, file]));
    return [...new Set([...files.keys(), ...published.filesUnder(folder)])].filter((name) => {
      const file = files.get(name);
      return !file || !isStoredAs(file, published.tree.get(name));
    });
  });
  if (!altered.length) return [];
  const message = `A commit changed the files of ${record.plugin} ${record.version} after its release: ${listed(altered)}.`;
  return [error("release-altered", message, "Release a new version, which replaces them for every user.")];
}

export async function checkCandidate(site: Site, candidate: Candidate, allowSmallBump: boolean): Promise<Diagnostic[]> {
  const { folder, plugin } = candidate.planned;
  const holder = await findHolder(site, candidate);
  if (holder) {
    const message = `In the marketplace ${site.marketplace.name}, the name ${plugin.name} is held by ${holder}.`;
    const fix = "Rename the plugin. If that is an earlier form of this one, remove it there and raise the version.";
    return [error("name-taken", message, fix, { file: path.posix.join(folder, plugin.configFile) })];
  }
  if (!candidate.isNew) return checkUntouched(site, candidate);
  const file = path.posix.join(folder, "package.json");
  return [
    ...checkPrerelease(site, candidate, file),
    ...checkVersion(candidate, file, allowSmallBump),
    ...(await checkTag(site, candidate, file)),
  ];
}
