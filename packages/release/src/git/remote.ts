import { withoutCredentials } from "./repository";

export interface Remote {
  name: string;
  url: string;
}

/** The remote that `git push` would pick. */
export function findRemote(config: ReadonlyMap<string, string>, branch: string | undefined): Remote | undefined {
  const names = [...config.keys()].flatMap((key) => /^remote\.(.+)\.url$/.exec(key)?.[1] ?? []);
  const keys = [`branch.${branch}.pushremote`, "remote.pushdefault", `branch.${branch}.remote`];
  const wanted = [...keys.map((key) => config.get(key)), "origin", names.length === 1 ? names[0] : undefined];
  const name = wanted.find((each) => each && names.includes(each));
  return name ? { name, url: withoutCredentials(config.get(`remote.${name}.url`) ?? "") } : undefined;
}

/** `host/path`, the same for a repository's HTTPS and SSH addresses. Nothing for a folder on this machine. */
export function addressOf(url: string | undefined): string | undefined {
  const asUrl = /^(?!file:)[a-z+]+:\/\/(?:[^/]*@)?([^/:]+)(?::\d+)?\/(.+)$/i;
  const asScp = /^(?:[^/@]+@)?([^/:\\]{2,}):(?!\/\/)(.+)$/;
  const [, host, folder] = asUrl.exec(url ?? "") ?? asScp.exec(url ?? "") ?? [];
  return host && folder ? `${host.toLowerCase()}/${folder.replace(/^\/+|(\.git)?\/*$/g, "")}` : undefined;
}

/** What users give to `marketplace add`. */
export function installSource({ url }: Remote): string {
  return /^github\.com\/([^/]+\/[^/]+)$/.exec(addressOf(url) ?? "")?.[1] ?? url;
}

/** The same as a whole URL, which is all that a host takes beside a branch. */
export function installUrl(remote: Remote): string {
  const source = installSource(remote);
  return source === remote.url ? wholeUrl(source) : `https://github.com/${source}.git`;
}

/** Spells out git's short form of an SSH address. */
export function wholeUrl(url: string): string {
  return url.includes("://") ? url : `ssh://${url.replace(/:\/?/, "/")}`;
}

/** The folder of a user's clone, and the commands that make it and bring it up to date. */
export function cloneOf({ url }: Remote): { folder: string; create: string[]; refresh: string[] } {
  const folder = `./${addressOf(url)?.split("/").at(-1)}`;
  return { folder, create: ["git", "clone", url, folder], refresh: ["git", "-C", folder, "pull"] };
}
