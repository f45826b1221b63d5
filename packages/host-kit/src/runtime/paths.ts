import { existsSync, lstatSync, readdirSync, readlinkSync, realpathSync } from "node:fs";
import { basename, dirname, isAbsolute, join, parse, resolve, sep } from "node:path";

/** As in Linux. Past it no program reaches a file either. */
const MAX_LINKS = 40;

/** For a host that takes a leading `~` for the home folder. */
export function withHome(given: string): string {
  const home = (sep === "/" ? process.env.HOME : process.env.USERPROFILE) ?? "~";
  return given.startsWith("~") ? given.replace(/^~(?=$|[\\/])/, () => home) : given;
}

function attempt<T>(work: () => T): T | undefined {
  try {
    return work();
  } catch {
    return undefined;
  }
}

/** Whether the disk finds this file or folder under another letter case too. */
function ignoresCase(file: string): boolean {
  const [folder, name] = [dirname(file), basename(file)];
  const other = name.toUpperCase() === name ? name.toLowerCase() : name.toUpperCase();
  if (other === name) return folder !== file && ignoresCase(folder);
  const twin = join(folder, other);
  const id = (each: string): bigint | undefined => attempt(() => lstatSync(each, { bigint: true }).ino);
  return existsSync(twin) && id(twin) === id(file);
}

/** On macOS and Windows a real path has the disk's own letter case. On Linux it has not, as under /mnt/c in WSL. */
function inStoredCase(file: string): string {
  if (process.platform !== "linux" || !ignoresCase(file)) return file;
  const [folder, name] = [dirname(file), basename(file)];
  const stored = attempt(() => readdirSync(folder))?.find((each) => each.toLowerCase() === name.toLowerCase());
  return join(inStoredCase(folder), stored ?? name);
}

/** Where a path leads, as the part that exists and the rest. A link is followed even when its target does not exist. */
function follow(start: string): [existing: string, rest: string] {
  let rest = "";
  for (let current = start, links = 0; ; ) {
    const real = attempt(() => realpathSync.native(current));
    const folder = dirname(current);
    if (real || folder === current) return [inStoredCase(real ?? current), rest];
    const target = links < MAX_LINKS && attempt(() => readlinkSync(current));
    if (target) links++;
    else rest = join(basename(current), rest);
    // Not normalised, since a `..` in a link's target goes up from wherever the links before it lead.
    current = !target ? folder : isAbsolute(target) ? target : folder + sep + target;
  }
}

/** Windows ignores the prefix `\\?\`, dots and blanks at the end of a name, and the name of a file's stream. */
function asWindowsReads(absolute: string): string {
  const plain = absolute.replace(/^\\\\[?.]\\(?=[a-z]:)/i, "");
  const { root } = parse(plain);
  const names = plain.slice(root.length).split("\\");
  return (
    root.replace(/^[a-z]:/, (drive) => drive.toUpperCase()) +
    names.map((name) => name.replace(/:.*/s, "").replace(/(?<![. ])[. ]+$/, "")).join("\\")
  );
}

/**
 * Each name of the file that a path reaches: the path made absolute, then where its links lead, as the disk spells that.
 * A guard needs both, since `.env` may as well be a link as the target of one.
 */
export function namesOfFile(cwd: string, given: string): string[] {
  const absolute = resolve(cwd, given);
  const spelt = sep === "/" ? absolute : asWindowsReads(absolute);
  // Looking at a share would sign in to a machine that the model chose, before anyone has allowed the call.
  if (spelt.startsWith("\\\\") && parse(spelt).root !== parse(cwd).root) return [spelt];
  const [existing, rest] = follow(spelt);
  // On such a disk, a new .ENV is what every program will open as .env.
  const lower = rest.toLowerCase();
  return [spelt, join(existing, rest), ...(lower !== rest && ignoresCase(existing) ? [join(existing, lower)] : [])];
}
