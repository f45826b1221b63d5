import fs from "node:fs";
import path from "node:path";

export function isProgram(file: string): boolean {
  try {
    fs.accessSync(file, fs.constants.X_OK);
    return fs.statSync(file).isFile();
  } catch {
    return false;
  }
}

/** The folders on PATH. A relative one is left out: it would let the current folder supply the program. */
export function searchFolders(): string[] {
  const folders = (process.env.PATH ?? "").split(path.delimiter).map((folder) => folder.replace(/^"(.*)"$/, "$1"));
  return folders.filter((folder) => path.isAbsolute(folder));
}

/** On Windows npm leaves a shell script of the bare name beside each `.cmd` shim, and only the shim can be started. */
export function findProgram(
  command: string,
  folders: readonly string[] = searchFolders(),
  platform: NodeJS.Platform = process.platform,
): string | undefined {
  const endings = platform === "win32" ? [".com", ".exe", ".bat", ".cmd"] : [""];
  return folders.flatMap((folder) => endings.map((ending) => path.join(folder, command + ending))).find(isProgram);
}
