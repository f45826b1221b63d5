import { type Diagnostic, DiagnosticError, error } from "@hostpack/core";
import type { Branches } from "../git/branches";
import type { Candidate } from "./plugin-gate";
import type { Site } from "./site";

/** What the remote has. */
export interface RemoteRefs {
  branches: Branches;
  /** Each with its commit. */
  tags: ReadonlyMap<string, string>;
  defaultBranch?: string;
}

const PULL = "Run git pull --no-rebase, then hostpack release --push again.";

export async function readRemote({ target: { repository, remote } }: Site): Promise<RemoteRefs> {
  if (!remote) {
    const message = `${repository.root} has no remote to push to.`;
    throw new DiagnosticError(error("push-failed", message, "Add one with: git remote add origin URL"));
  }
  const asked = ["ls-remote", "--symref", "--", remote.name, "HEAD", "refs/heads/*", "refs/tags/*--v*"];
  const { ok, stdout, complaint } = await repository.attempt(asked);
  if (!ok) {
    const message = `The remote ${remote.name} cannot be reached: ${complaint}`;
    throw new DiagnosticError(error("push-failed", message, "Check its address and your access, or leave out --push."));
  }
  const text = stdout.toString();
  // An annotated tag's second line gives its commit.
  const under = (folder: string): Map<string, string> => {
    const rows = text.matchAll(new RegExp(`^([\\da-f]+)\trefs/${folder}/([^^\n]+)`, "gm"));
    return new Map([...rows].map(([, id = "", name = ""]) => [name, id]));
  };
  const defaultBranch = /^ref: refs\/heads\/(.+)\tHEAD$/m.exec(text)?.[1];
  return { branches: under("heads"), tags: under("tags"), defaultBranch };
}

/** Gets the commits of some of the remote's branches, and moves no ref. */
export async function fetchCommits({ target: { repository, remote } }: Site, branches: string[]): Promise<void> {
  const only = ["--refmap=", "--no-tags", "--no-write-fetch-head", "--no-recurse-submodules", "--no-auto-gc"];
  await repository.run(["fetch", ...only, "--", remote?.name ?? "", ...branches.map((name) => `refs/heads/${name}`)]);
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
      ({ isNew, tag }) => !isNew && refs.tags.has(tag) && [undefined, refs.tags.get(tag)].includes(tags.get(tag)),
    )
  )
    return [];
  const tip = refs.branches.get(branch ?? "");
  if (tip && !(await repository.isInHead(tip)))
    return [error("push-failed", `${remote?.name}/${branch} has commits that this checkout lacks.`, PULL)];
  return candidates.flatMap(({ tag, isNew }) => {
    const [ours, theirs] = [tags.get(tag), refs.tags.get(tag)];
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
    if (refs) return !refs.tags.has(tag);
    return !!(await repository.ask(["rev-list", "-1", commit, "--not", `--remotes=${remote.name}`]));
  };
  const unpushed: string[] = [];
  for (const each of candidates) if (await isUnpushed(each)) unpushed.push(each.tag);
  return unpushed;
}

/** Sends the branch, and the boxes' branches and release tags that the remote lacks: all or none, and never by force. */
export async function push(
  { target }: Site,
  candidates: readonly Candidate[],
  refs: RemoteRefs,
  boxBranches: Branches,
): Promise<boolean> {
  const { repository, remote, branch } = target;
  const [all, merged] = await Promise.all([repository.tags(), repository.tags("--merged=HEAD")]);
  const names = [...target.published.plugins(), ...candidates.map(({ record }) => record.plugin)];
  // Earlier releases that were never pushed go too, since their commits do.
  const earlier = [...merged.keys()].filter((tag) => names.some((name) => tag.startsWith(`${name}--v`)));
  const tags = [...new Set([...earlier, ...candidates.map(({ tag }) => tag).filter((tag) => all.has(tag))])]
    .filter((tag) => !refs.tags.has(tag))
    .map((tag) => `refs/tags/${tag}`);
  if (!tags.length && !boxBranches.size && !candidates.some(({ isNew }) => isNew)) return false;
  const specs = [`refs/heads/${branch}`, ...tags].map((ref) => `${ref}:${ref}`);
  for (const [name, commit] of boxBranches) specs.push(`${commit}:refs/heads/${name}`);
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
  const byRequest = `If ${branch} is protected, run git push ${remote?.name} HEAD:hostpack-release, merge that branch with a merge commit, pull, and run hostpack release --push again.`;
  const fix = /fetch first|non-fast-forward/.test(complaint)
    ? PULL
    : /hook declined|rule violations/.test(complaint)
      ? byRequest
      : "Fix that, then run hostpack release --push again.";
  throw new DiagnosticError(error("push-failed", message, fix));
}
