import path from "node:path";
import type { Branches } from "../git/branches";
import { catchUp, clearJournal, indexLock, journalled, type Landing } from "../git/journal";
import { commitTree, type Edits, writeCommit, writeTag } from "../git/objects";
import type { Repository } from "../git/repository";
import { recordPath, TAG_TRAILER } from "../layout";
import type { BranchMove } from "./box-branches";
import type { Candidate } from "./plugin-gate";
import type { Site } from "./site";

const isOn = (value: string | undefined): boolean => /^(true|yes|on|1)$/i.test(value ?? "");
const refLock = ({ commonDir }: Repository, ref: string): string => path.join(commonDir, `${ref}.lock`);

function messageFor(releases: readonly BranchMove["release"][]): string {
  const names = releases.map(({ plugin, version }) => `${plugin} ${version}`);
  const subject = names.length > 3 ? `${names.length} plugins` : names.join(", ");
  return `Release ${subject}\n\n${releases.map(({ tag }) => `${TAG_TRAILER}${tag}\n`).join("")}`;
}

/**
 * Makes the commit that releases `fresh`, and one for each box's branch. One ref update, which fails if a branch has
 * moved meanwhile, turns the old release into the new. Before it nothing is visible; after it the journal lets a later
 * run bring the checkout along.
 */
export async function commitRelease(
  { target }: Site,
  fresh: readonly Candidate[],
  edits: Edits,
  moves: readonly BranchMove[],
): Promise<{ landing?: Landing; boxBranches: Branches }> {
  const { repository, config } = target;
  const sign = isOn(config.get("commit.gpgsign"));
  const updates = new Map<string, string>();
  const update = (ref: string, to: string, from?: string): void => {
    updates.set(ref, from ? `update ${ref} ${to} ${from}` : `create ${ref} ${to}`);
  };

  let landing: Landing | undefined;
  if (fresh.length) {
    const parent = target.published.head;
    const message = messageFor(fresh.map(({ record, tag }) => ({ ...record, tag })));
    const commit = await writeCommit(repository, { parent, edits, message, sign });
    landing = { parent, commit, paths: [...edits.keys()] };
    update(`refs/heads/${target.branch}`, commit, parent);
    // Only `git tag` can sign, so signed tags follow the commit.
    for (const { tag } of isOn(config.get("tag.gpgsign")) ? [] : fresh.filter(({ tag }) => !target.tags.has(tag)))
      update(`refs/tags/${tag}`, await writeTag(repository, tag, commit));
  }
  const boxBranches = new Map<string, string>();
  for (const { name, folder, release, from, parents, ready } of moves) {
    const tree = `${landing?.commit ?? target.published.head}:${folder}`;
    const commit = ready ?? (await commitTree(repository, tree, { parents, message: messageFor([release]), sign }));
    boxBranches.set(name, commit);
    if (!ready) update(`refs/heads/${name}`, commit, from);
  }
  if (!updates.size) return { boxBranches };

  const locks = [
    ...[...updates.keys()].map((ref) => refLock(repository, ref)),
    path.join(repository.gitDir, "HEAD.lock"),
  ];
  const input = `start\n${[...updates.values()].join("\n")}\ncommit\n`;
  await journalled(repository, { locks, landing }, () =>
    repository.run(["update-ref", "-m", "hostpack release", "--stdin"], { input }),
  );
  return { landing, boxBranches };
}

/** Brings the index and the files up to the release commit. */
export async function checkOut(repository: Repository, landing: Landing): Promise<void> {
  const { parent, commit } = landing;
  const isDone = await journalled(repository, { locks: [indexLock(repository)], landing }, async () => {
    await repository.attempt(["update-index", "-q", "--refresh"]);
    return (await repository.attempt(["read-tree", "-m", "-u", ...(parent ? [parent] : []), commit])).ok;
  });
  if (!isDone) await catchUp(repository, landing);
  clearJournal(repository);
}

/** Tags each release that lacks its tag, and returns those tags. */
export async function addMissingTags({ target }: Site, candidates: readonly Candidate[]): Promise<string[]> {
  const { repository, config } = target;
  const existing = await repository.tags();
  const made: string[] = [];
  for (const { tag, record } of candidates.filter((each) => !existing.has(each.tag))) {
    const last = ["rev-list", "-1", "--format=%B", "HEAD", "--", recordPath(record.plugin)];
    const [heading = "", ...message] = (await repository.run(last)).split("\n");
    const commit = heading.slice("commit ".length);
    // In a shallow clone the oldest commit seems to have written every file.
    if (repository.isShallow && !message.includes(TAG_TRAILER + tag)) continue;
    const args = isOn(config.get("tag.gpgsign"))
      ? ["tag", "--sign", "-m", tag, tag, commit]
      : ["update-ref", `refs/tags/${tag}`, await writeTag(repository, tag, commit), ""];
    await journalled(repository, { locks: [refLock(repository, `refs/tags/${tag}`)] }, () => repository.run(args));
    made.push(tag);
  }
  return made;
}
