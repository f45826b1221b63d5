import path from "node:path";
import which from "which";

/** The variable that names a host's program, in place of the one on PATH. */
export function binaryVariable(host: string): string {
  return `HOSTPACK_${host.toUpperCase()}_BIN`;
}

/** The full path of this file, if it is a program. On Windows its ending may be left out. */
export function programAt(file: string): string | undefined {
  return which.sync(path.resolve(file), { nothrow: true, pathExt: ".com;.exe;.bat;.cmd" }) ?? undefined;
}

export function pathFolders(): string[] {
  const folders = (process.env.PATH ?? "").split(path.delimiter).filter(Boolean);
  return folders.map((folder) => folder.replace(/^"(.*)"$/, "$1"));
}

/** The folders on PATH but the relative ones, which would let the current folder supply the program. */
export function searchFolders(): string[] {
  return pathFolders().filter(path.isAbsolute);
}

export function findProgram(command: string, folders: readonly string[] = searchFolders()): string | undefined {
  // Given a bare name, `which` would look in the current folder first on Windows.
  return folders.map((folder) => programAt(path.join(folder, command))).find(Boolean);
}
