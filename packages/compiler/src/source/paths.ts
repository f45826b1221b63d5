import path from "node:path";

export function toPosix(file: string): string {
  return file.split(path.sep).join("/");
}

/** True for `folder` itself too. */
export function isInside(folder: string, file: string): boolean {
  const relative = path.relative(folder, file);
  return relative !== ".." && !relative.startsWith(`..${path.sep}`) && !path.isAbsolute(relative);
}

export const CODE_EXTENSION = /\.[cm]?[jt]s$/;
export const CONFIG_FILES = ["ts", "mts", "js", "mjs"].map((extension) => `hostpack.config.${extension}`);

/** Helpers, tests and type declarations can be in a part's folder, but are not parts. */
export function isHelper(name: string): boolean {
  return /^[_.]|\.(test|spec|test-d|d)\.[cm]?[jt]s$/.test(name);
}
