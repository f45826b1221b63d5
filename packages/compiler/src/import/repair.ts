import fs from "node:fs";
import path from "node:path";
import { type BoxName, type Diagnostic, warning } from "@hostpack/core";
import { asTexts } from "@hostpack/host-kit/read";
import { readMarkdown } from "@hostpack/text";
import { UNUSED } from "./draft";
import { ownerOf } from "./layouts";
import { markdownSource } from "./markdown";

/** One plugin of the new project, on the disk. */
export interface Written {
  dir: string;
  home: BoxName;
  boxes: readonly BoxName[];
}

const MARKDOWN_PART = /^(?:skills\/[^/]+\/SKILL|(?:agents|commands|rules)\/.+)\.md$/;
const MOVABLE = /^(?:public|native(?!\/_unused\/)|skills|agents|commands|rules|hooks|bin)\//;

function move(dir: string, from: string, targets: readonly string[]): void {
  for (const target of targets) fs.cpSync(path.join(dir, from), path.join(dir, target), { recursive: true });
  fs.rmSync(path.join(dir, from), { recursive: true });
}

/** False when the part would be left in no box. */
function scopeAway({ dir, boxes }: Written, file: string, failing: readonly BoxName[]): boolean {
  const data = fs.readFileSync(path.join(dir, file));
  const { frontmatter, body } = readMarkdown(data, file);
  const before = frontmatter.hosts ? asTexts(frontmatter.hosts) : boxes.map(ownerOf);
  const hosts = before.filter((host) => !failing.some((box) => ownerOf(box) === host));
  if (!hosts.length || hosts.length === before.length) return false;
  fs.writeFileSync(path.join(dir, file), markdownSource({ ...frontmatter, hosts }, body, data));
  return true;
}

/** Takes a file out of the boxes that cannot have it, and says where it is now. */
function setAside(plugin: Written, file: string, failing: readonly BoxName[]): { outcome: string; file: string } {
  const { dir, home, boxes } = plugin;
  const others = failing.length ? boxes.filter((box) => !failing.includes(box)) : [];
  if (file.startsWith("public/") && others.length) {
    const targets = others.map((box) => file.replace(/^public/, `native/${box}`));
    move(dir, file, targets);
    return { outcome: "is left out here", file: targets[0] as string };
  }
  const isPart = MARKDOWN_PART.test(file);
  if (isPart && others.includes(home) && scopeAway(plugin, file, failing)) return { outcome: "is left out here", file };
  // The original's host took it, so its box may have it as a plain file.
  const isSource = !/^(?:public|native|hooks|rules)\//.test(file);
  const unit = isPart && file.startsWith("skills/") ? path.posix.dirname(file) : file;
  const folder = isSource ? `native/${home}` : UNUSED;
  move(dir, unit, [`${folder}/${unit}`]);
  return { outcome: isSource ? "is only copied, to its original layout" : "is in no box", file: `${folder}/${file}` };
}

/** Sets aside the files that a build has errors about, and returns a warning for each. `errors` name them from `dir`. */
export function repair(plugin: Written, errors: readonly Diagnostic[]): Diagnostic[] {
  const files = new Set(errors.flatMap(({ file = "" }) => (MOVABLE.test(file) ? [file] : [])));
  return [...files].flatMap((file) => {
    if (!fs.existsSync(path.join(plugin.dir, file))) return [];
    const own = errors.filter((each) => each.file === file);
    const boxes = own.every((each) => each.boxes?.length) ? [...new Set(own.flatMap((each) => each.boxes ?? []))] : [];
    const { outcome, file: now } = setAside(plugin, file, boxes);
    const [{ message, fix, code }] = own as [Diagnostic];
    const text = `${file} ${outcome}, since the build refuses it (${code}). ${message}`;
    return [warning("import-left-out", text, `${fix} Then put it back.`, { file: now, boxes })];
  });
}
