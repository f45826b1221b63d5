// A box's own branch mirrors its folder on the default branch. It only ever gains commits, and each has as its parents
// every tip that is known, so no update needs force, whatever the clone lacks and whoever else moved the branch.
import { type Diagnostic, error, warning } from "@hostpack/core";
import { defaultBranch, findClash, newestOf, readBranches, seesAllBranches } from "../git/branches";
import { boxBranch, boxFolder, TAG_TRAILER, tagName } from "../layout";
import type { ReleaseRecord } from "../record/record";
import type { Candidate } from "./plugin-gate";
import { fetchCommits, type RemoteRefs } from "./push";
import type { Site } from "./site";

interface Mirror {
  name: string;
  folder: string;
  manifest: string;
  /** The release that it must hold. */
  release: { plugin: string; version: string; tag: string };
  /** Whether this run makes that release. */
  isNew: boolean;
}

/** A box's branch that lacks its release, here or on the remote. */
export interface BranchMove extends Mirror {
  /** Where it is in this checkout. */
  from?: string;
  parents: string[];
  /** A commit that holds the release already, and only waits for a push. */
  ready?: string;
}

/** Every plugin's, since a push sends earlier releases too. */
async function findMirrors({ target: { published } }: Site, fresh: readonly Candidate[]): Promise<Mirror[]> {
  const records = new Map<string, ReleaseRecord | undefined>(fresh.map(({ record }) => [record.plugin, record]));
  for (const plugin of published.plugins().filter((each) => !records.has(each)))
    records.set(plugin, await published.record(plugin).catch(() => undefined));
  return [...records].flatMap(([plugin, record]) => {
    if (!record) return [];
    const release = { plugin, version: record.version, tag: tagName(plugin, record.version) };
    const isNew = fresh.some((each) => each.record === record);
    return Object.entries(record.boxes).flatMap(([box, { ownBranch, manifest = "" }]) => {
      const folder = boxFolder(box, plugin);
      const isThere = isNew || published.tree.has(`${folder}/${manifest}`);
      return ownBranch && isThere ? [{ name: boxBranch(box, plugin), folder, manifest, release, isNew }] : [];
    });
  });
}

/** Refuses a branch that is somebody's work, and warns of one that somebody has added to. */
async function checkTips({ target: { repository } }: Site, move: BranchMove): Promise<Diagnostic[]> {
  const { name, manifest, parents, ready } = move;
  const diagnostics: Diagnostic[] = [];
  for (const tip of parents) {
    const short = tip.slice(0, 7);
    if (!(await repository.fileAt(tip, manifest)) || (await repository.ask(["merge-base", tip, "HEAD"]))) {
      const message = `A release needs the branch ${name} for a box, but that branch holds other work, at ${short}.`;
      return [error("branch-taken", message, "Rename or delete it, here and on the remote.")];
    }
    if (ready || (await repository.run(["cat-file", "commit", tip])).includes(`\n${TAG_TRAILER}`)) continue;
    const message = `No release made the commit ${short} on ${name}. It stays in the history, and the released box replaces its files.`;
    diagnostics.push(warning("release-altered", message, "Make such changes in the plugin's source."));
  }
  const worktree = await repository.run(["for-each-ref", "--format=%(worktreepath)", `refs/heads/${name}`]);
  if (ready || !worktree) return diagnostics;
  const message = `A release must move the branch ${name}, which is checked out in ${worktree}.`;
  return [error("branch-taken", message, "Switch that checkout to another branch.")];
}

/** Finds the branches to move. `refs` is given when the run will push, and otherwise the last fetch tells of the remote. */
export async function planBranches(
  site: Site,
  fresh: readonly Candidate[],
  { refs, dryRun }: { refs?: RemoteRefs; dryRun?: boolean },
  diagnostics: Diagnostic[],
): Promise<BranchMove[]> {
  const { repository, config, remote, branch = "" } = site.target;
  const mirrors = await findMirrors(site, fresh);
  if (!mirrors.length) return [];
  const usual = refs?.defaultBranch ?? (await defaultBranch(repository, remote)) ?? branch;
  if (usual !== branch) {
    const names = mirrors.map(({ name }) => name).join(", ");
    const message = `Users install from ${names}, which a release on ${branch} leaves alone.`;
    diagnostics.push(
      warning("branch-not-default", message, `After the merge, run hostpack release --push on ${usual}.`),
    );
    return [];
  }

  const local = await readBranches(repository);
  const fetched = remote ? await readBranches(repository, remote) : new Map<string, string>();
  const theirs = refs?.branches ?? fetched;
  // A checkout that is behind would take users back to its own, older releases.
  const upstream = theirs.get(branch);
  const isBehind = upstream && !(await repository.isInHead(upstream));
  const wanted = mirrors.filter(({ isNew }) => isNew || !isBehind);
  const absent = new Map<string, string>();
  for (const { name } of wanted) {
    const tip = theirs.get(name);
    if (tip && !(await repository.commitOf(tip))) absent.set(name, tip);
  }
  if (absent.size && !dryRun) await fetchCommits(site, [...absent.keys()]);

  const moves: BranchMove[] = [];
  for (const mirror of wanted) {
    const { name, folder, isNew } = mirror;
    const [here, there] = [findClash(name, local), findClash(name, theirs)];
    if (here ?? there) {
      const message = `A release needs the branch ${name}, which git cannot make while ${here ? "this checkout" : remote?.name} has the branch ${here ?? there}.`;
      const fix = here ? `Rename it: git branch -m ${here} NEW-NAME` : "Rename it there, and run: git fetch --prune";
      diagnostics.push(error("branch-taken", message, fix));
      continue;
    }
    const isUnseen = dryRun && absent.has(name);
    const from = local.get(name);
    const parents = await newestOf(repository, [isUnseen ? undefined : (theirs.get(name) ?? fetched.get(name)), from]);
    const mayBeThere = isUnseen || (!refs && !parents.length && !seesAllBranches(repository, config, remote));
    if (!isNew && mayBeThere) continue;

    const [only] = !isNew && parents.length === 1 ? parents : [];
    const trees = only && (await repository.run(["rev-parse", `${only}^{tree}`, `HEAD:${folder}`])).split("\n");
    const ready = trees && trees[0] === trees[1] ? only : undefined;
    if (ready && (!refs || ready === theirs.get(name))) continue;
    const move = { ...mirror, from, parents, ready };
    diagnostics.push(...(await checkTips(site, move)));
    moves.push(move);
  }
  return moves;
}
