import { type BoxFile, type BoxName, type Diagnostic, error, LIMITS } from "@hostpack/core";

const WINDOWS_DEVICE = /^(con|prn|aux|nul|com[1-9]|lpt[1-9]) *(\.|$)/i;

function windowsProblem(name: string): string | undefined {
  if (WINDOWS_DEVICE.test(name)) return "is the name of a device there";
  if (/[<>:"|?*\\\p{Cc}]/u.test(name)) return 'has one of < > : " | ? * \\ or a control character';
  return /[. ]$/.test(name) ? "ends in a dot or a space" : undefined;
}

/** Finds what would keep a box from being checked out on Windows or macOS, or from being written at all. */
export function checkPaths(files: readonly BoxFile[], box: BoxName): Diagnostic[] {
  const diagnostics: Diagnostic[] = [];
  const seen = new Map<string, { path: string; isFolder: boolean }>();
  for (const { path, source } of files) {
    const refuse = (message: string): number =>
      diagnostics.push(error("path-not-portable", message, "Rename it.", { file: source, boxes: [box] }));
    for (let end = 0; end < path.length; ) {
      const start = end && end + 1;
      end = path.indexOf("/", start) < 0 ? path.length : path.indexOf("/", start);
      const current = { path: path.slice(0, end), isFolder: end < path.length };
      const earlier = seen.get(current.path.toLowerCase());
      if (!earlier) {
        seen.set(current.path.toLowerCase(), current);
        const name = path.slice(start, end);
        const problem = windowsProblem(name);
        if (problem) refuse(`Windows cannot hold ${JSON.stringify(source ?? path)}: the name ${problem}.`);
      } else if (earlier.path !== current.path) {
        refuse(`${earlier.path} and ${current.path} differ only by case, and are one name on Windows and macOS.`);
      } else if (earlier.isFolder !== current.isFolder) refuse(`${current.path} would be both a file and a folder.`);
    }
  }
  return diagnostics;
}

export function sizeOf(files: readonly BoxFile[]): number {
  return files.reduce((sum, { data }) => sum + data.length, 0);
}

export function checkLimits(files: readonly BoxFile[], box: BoxName): Diagnostic[] {
  const refuse = (message: string, file?: string): Diagnostic =>
    error("limit-exceeded", message, "Make it smaller.", { file, boxes: [box] });
  const oversized = files.filter(({ data }) => data.length > LIMITS.fileBytes);
  return [
    ...oversized.map(({ path, source }) => refuse(`${path} is over the limit of 16 MB for one file.`, source)),
    ...(sizeOf(files) > LIMITS.pluginBytes ? [refuse("The box is over the limit of 100 MB.")] : []),
    ...(files.length > LIMITS.pluginFiles ? [refuse("The box is over the limit of 10,000 files.")] : []),
  ];
}
