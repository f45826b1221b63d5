import { type Diagnostic, DiagnosticError, error } from "@hostpack/core";
import type { Candidate } from "./plugin-gate";
import type { Site } from "./site";

/** What the remote has: each ref with its commit. */
export type RemoteRefs = ReadonlyMap<string, string>;

const PULL = "Run git pull --no-rebase, then hostpack release --push again.";

export async function readRemote({ target: { repository, remote, branch } }: Site): Promise<RemoteRefs> {
  if (!remote) {
    const message = `${repository.root} has no remote to push to.`;
    throw new DiagnosticError(error("push-failed", message, "Add one with: git remote add origin URL"));
  }
  const asked = ["ls-remote", "--", remote.name, `refs/heads/${branch}`, "refs/tags/*--v*"];
  const { ok, stdout, complaint } = await repository.attempt(asked);
  if (!ok) {
    const message = `The remote ${remote.name} cannot be reached: ${complaint}`;
    throw new DiagnosticError(error("push-failed", message, "Check its address and your access, or leave out --push."));
  }
  // An annotated tag's second line gives its commit.
  const lines = stdout.toString().split("\n").filter(Boolean);
  return new Map(lines.map((line) => line.split("\t")).map(([id = "", ref = ""]) => [ref.replace("^{}", ""), id]));
}

/** Finds, before anything is committed, why the push would be refused. */
export async function checkPush(
  { target }: Site,
  candidates: readonly Candidate[],
  refs: RemoteRefs,
): Promise<Diagnostic[]> {
  const { repository, remote, branch, tags } = target;
  if (
    candidates.every(
      ({ isNew, tag }) =>
        !isNew && refs.has(`refs/tags/${tag}`) && [undefined, refs.get(`refs/tags/${tag}`)].includes(tags.get(tag)),
    )
  )
    return [];
  const tip = refs.get(`refs/heads/${branch}`);
  if (tip && !(await repository.attempt(["merge-base", "--is-ancestor", tip, "HEAD"])).ok)
    return [error("push-failed", `${remote?.name}/${branch} has commits that this checkout lacks.`, PULL)];
  return candidates.flatMap(({ tag, isNew }) => {
    const [ours, theirs] = [tags.get(tag), refs.get(`refs/tags/${tag}`)];
    if (!theirs || theirs === ours || (!ours && !isNew)) return [];
    return [error("tag-taken", `${remote?.name} has the tag ${tag} already, on another commit.`, "Raise the version.")];
  });
}

/** The tags of the releases that the remote lacks. Without `refs` it is not asked, and the last fetch or push tells. */
export async function findUnpushed(
  { target: { repository, remote, tags } }: Site,
  candidates: readonly Candidate[],
  refs: RemoteRefs | undefined,
): Promise<string[]> {
  const isUnpushed = async ({ tag, isNew }: Candidate): Promise<boolean> => {
    const commit = tags.get(tag);
    if (isNew || !commit || !remote) return isNew;
    if (refs) return !refs.has(`refs/tags/${tag}`);
    return !!(await repository.ask(["rev-list", "-1", commit, "--not", `--remotes=${remote.name}`]));
  };
  const unpushed: string[] = [];
  for (const each of candidates) if (await isUnpushed(each)) unpushed.push(each.tag);
  return unpushed;
}

/** Sends the branch and the release tags that the remote lacks: all or none, and never by force. */
export async function push({ target }: Site, candidates: readonly Candidate[], refs: RemoteRefs): Promise<boolean> {
  const { repository, remote, branch } = target;
  const [all, merged] = await Promise.all([repository.tags(), repository.tags("--merged=HEAD")]);
  const names = [...target.published.plugins(), ...candidates.map(({ record }) => record.plugin)];
  // Earlier releases that were never pushed go too, since their commits do.
  const earlier = [...merged.keys()].filter((tag) => names.some((name) => tag.startsWith(`${name}--v`)));
  const tags = [...new Set([...earlier, ...candidates.map(({ tag }) => tag).filter((tag) => all.has(tag))])]
    .map((tag) => `refs/tags/${tag}`)
    .filter((ref) => !refs.has(ref));
  if (!tags.length && !candidates.some(({ isNew }) => isNew)) return false;
  const specs = [`refs/heads/${branch}`, ...tags].map((ref) => `${ref}:${ref}`);
  const { ok, complaint } = await repository.attempt([
    "push",
    "--atomic",
    "--no-follow-tags",
    "--",
    remote?.name ?? "",
    ...specs,
  ]);
  if (ok) return true;
  const message = `The release is committed here, and ${remote?.name} did not take it: ${complaint}`;
  const fix = /fetch first|non-fast-forward/.test(complaint)
    ? PULL
    : "Fix that, then run hostpack release --push again.";
  throw new DiagnosticError(error("push-failed", message, fix));
}
