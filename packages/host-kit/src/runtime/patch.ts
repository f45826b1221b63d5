// Codex trims each line by Unicode's rules before it looks for a header, so this does too. A line of a hunk that merely
// looks like a header is reported as well: for a guard, one path too many is the safe mistake.
const HEADER = /^[\s\x85]*\*\*\* (?:(?:Add|Update|Delete) File|Move to):(.*)$/s;

function trim(text: string): string {
  let start = 0;
  let end = text.length;
  // A regular expression anchored at the end would take quadratic time on a long run of blanks.
  while (start < end && /[\s\x85]/.test(text.charAt(start))) start++;
  while (start < end && /[\s\x85]/.test(text.charAt(end - 1))) end--;
  return text.slice(start, end);
}

/** The file that a line names, if it is a header. */
export function headerPath(line: string): string {
  return trim(HEADER.exec(line)?.[1] ?? "");
}

/** Every file that an `apply_patch` text adds, changes, moves from, moves to or deletes. */
export function patchPaths(patch: string): string[] {
  return patch.split("\n").map(headerPath).filter(Boolean);
}
