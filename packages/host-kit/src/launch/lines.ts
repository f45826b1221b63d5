/** The scripts lie beside the bundles, under this name with `.sh` and `.ps1`. */
export const LAUNCHER_NAME = "hostpack";

/** Command lines that start one hook, for whichever shells the host's format lets a handler tell apart. */
export interface LaunchLines {
  /** For sh, bash and zsh. */
  posix: string;
  /** For PowerShell. cmd runs it too, but only with the Node on the PATH. */
  windows: string;
  /** For all of those shells alike. */
  portable: string;
}

function launcherOf(file: string): string {
  return file.replace(/[^/]*$/, LAUNCHER_NAME);
}

/** `file` is the bundle's whole path, as the host's shell is to read it between double quotes. */
export function launchLines(file: string, isGuard: boolean): LaunchLines {
  const launcher = launcherOf(file);
  const args = `"${file}"${isGuard ? " guard" : ""}`;
  const sourced = `"${launcher}.sh"; launch ${args}`;
  // Windows refuses script files by default, so the script is read as text. cmd takes all this for arguments to Node.
  const windows = `node "${file}" ; $null = $? -or (. ([scriptblock]::Create((gc -Raw -LiteralPath "${launcher}.ps1"))) ${args})`;
  // Only cmd splits a line at an & between single quotes. The file stands outside them, since its path may hold one.
  const cmd = `'2>nul & node --conditions=' "${file}" '& (if errorlevel 1 exit ${isGuard ? 2 : 1}) & exit 0 &'`;
  // PowerShell ends `${` at the first brace and reads on, up to `exit`. The other shells skip to the second brace, so
  // the Windows line may hold none. Some hosts wrap the line in a pipeline or append a here-document, so it starts
  // with a command, ends with the one that reads the input, and has no comment.
  const portable = `. \${only_in_powershell+\\}${windows}; exit; : ${cmd} \\{}${sourced}`;
  return { posix: `. ${sourced}`, windows, portable };
}

/** What a line that `launchLines` wrote comes to: the bundle, and the scripts that start it. */
export function readLaunchLine(line: string): { file: string; scripts: string[] } | undefined {
  const [, file = "", guard] = /; launch "([^"]+)"( guard)?$/.exec(line) ?? [];
  const { posix, portable } = launchLines(file, guard !== undefined);
  if (line !== posix && line !== portable) return undefined;
  return { file, scripts: [".sh", ".ps1"].map((extension) => launcherOf(file) + extension) };
}
