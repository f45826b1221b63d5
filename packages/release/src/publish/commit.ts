import path from "node:path";
import { catchUp, clearJournal, indexLock, journalled, type Landing } from "../git/journal";
import { type Edits, writeCommit, writeTag } from "../git/objects";
import type { Repository } from "../git/repository";
import { recordPath } from "../layout";
import type { Candidate } from "./plugin-gate";
import type { Site } from "./site";

const isOn = (value: string | undefined): boolean => /^(true|yes|on|1)$/i.test(value ?? "");
const refLock = ({ commonDir }: Repository, ref: string): string => path.join(commonDir, `${ref}.lock`);

function messageFor(candidates: readonly Candidate[]): string {
  const names = candidates.map(({ record }) => `${record.plugin} ${record.version}`);
  const subject = names.length > 3 ? `${names.length} plugins` : names.join(", ");
  return `Release ${subject}\n\n${candidates.map(({ tag }) => `Release-Tag: ${tag}\n`).join("")}`;
}

/**
 * Makes the release commit. One ref update, which fails if the branch has moved meanwhile, turns the old release into
 * the new. Before it nothing is visible; after it the journal lets a later run bring the checkout along.
 */
export async function commitRelease(
  { target }: Site,
  candidates: readonly Candidate[],
  edits: Edits,
): Promise<Landing> {
  const { repository, config } = target;
  const parent = target.published.head;
  const message = messageFor(candidates);
  const commit = await writeCommit(repository, { parent, edits, message, sign: isOn(config.get("commit.gpgsign")) });

  const branch = `refs/heads/${target.branch}`;
  const updates = new Map([[branch, parent ? `update ${branch} ${commit} ${parent}` : `create ${branch} ${commit}`]]);
  // Only `git tag` can sign, so signed tags follow the commit.
  for (const { tag } of isOn(config.get("tag.gpgsign")) ? [] : candidates.filter(({ tag }) => !target.tags.has(tag)))
    updates.set(`refs/tags/${tag}`, `create refs/tags/${tag} ${await writeTag(repository, tag, commit)}`);

  const landing = { parent, commit, paths: [...edits.keys()] };
  const locks = [
    ...[...updates.keys()].map((ref) => refLock(repository, ref)),
    path.join(repository.gitDir, "HEAD.lock"),
  ];
  const input = `start\n${[...updates.values()].join("\n")}\ncommit\n`;
  await journalled(repository, { locks, landing }, () =>
    repository.run(["update-ref", "-m", "hostpack release", "--stdin"], { input }),
  );
  return landing;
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
    if (repository.isShallow && !message.includes(`Release-Tag: ${tag}`)) continue;
    const args = isOn(config.get("tag.gpgsign"))
      ? ["tag", "--sign", "-m", tag, tag, commit]
      : ["update-ref", `refs/tags/${tag}`, await writeTag(repository, tag, commit), ""];
    await journalled(repository, { locks: [refLock(repository, `refs/tags/${tag}`)] }, () => repository.run(args));
    made.push(tag);
  }
  return made;
}
