import type { Remote } from "./remote";
import type { Repository } from "./repository";

/** Branches by name, each with its commit. */
export type Branches = ReadonlyMap<string, string>;

/** The checkout's own branches, or those of a remote as the last fetch or push left them. */
export async function readBranches(repository: Repository, remote?: Remote): Promise<Branches> {
  const prefix = remote ? `refs/remotes/${remote.name}/` : "refs/heads/";
  const lines = await repository.run(["for-each-ref", "--format=%(objectname) %(refname)", prefix]);
  const rows = lines.split("\n").filter(Boolean);
  return new Map(rows.map((row) => row.split(" ")).map(([id = "", ref = ""]) => [ref.slice(prefix.length), id]));
}

/** The remote's default branch, if the checkout knows it. */
export async function defaultBranch(repository: Repository, remote: Remote | undefined): Promise<string | undefined> {
  const prefix = `refs/remotes/${remote?.name}/`;
  return remote && (await repository.ask(["symbolic-ref", "--quiet", `${prefix}HEAD`]))?.slice(prefix.length);
}

/** False for the clones that CI makes, in which a branch may be missing only because it was never fetched. */
export function seesAllBranches(repository: Repository, config: ReadonlyMap<string, string>, remote?: Remote): boolean {
  return !repository.isShallow && !/^\+?refs\/heads\/[^*]+:/.test(config.get(`remote.${remote?.name}.fetch`) ?? "");
}

/** Those of the commits that no other one of them contains. */
export async function newestOf(repository: Repository, commits: readonly (string | undefined)[]): Promise<string[]> {
  const ids = [...new Set(commits)].filter((id) => id !== undefined);
  if (ids.length < 2) return ids;
  const newest = await repository.run(["merge-base", "--independent", ...ids]);
  return ids.filter((id) => newest.includes(id));
}

/** A branch that keeps git from making `name`, since a ref cannot be both a file and a folder. */
export function findClash(name: string, branches: Branches): string | undefined {
  const holds = (outer: string, inner: string): boolean => inner.toLowerCase().startsWith(`${outer.toLowerCase()}/`);
  return [...branches.keys()].find((other) => holds(other, name) || holds(name, other));
}
