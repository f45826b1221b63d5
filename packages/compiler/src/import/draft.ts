import type { BoxFile, BoxName, Diagnostic, JsonObject } from "@hostpack/core";
import type { HostView, PluginFiles } from "@hostpack/host-kit/read";
import { asObject, FileTree } from "@hostpack/host-kit/read";
import { writeJson } from "@hostpack/text";
import { LAYOUTS } from "./layouts";
import type { OlderLayout } from "./older-layout";
import { filesThatRun } from "./reached-files";

/** Kept in the project and shipped in no box: the build passes over a folder whose name starts with `_`. */
export const UNUSED = "native/_unused";
export const CONFIG_FILE = "hostpack.config.ts";

/** One plugin as it was found. */
export interface Original {
  files: PluginFiles;
  /** What its hosts load from it, the main layout's first. */
  readings: [HostView, ...HostView[]];
  /** Its entries in the marketplace's catalogues. */
  entries: JsonObject[];
  older?: OlderLayout;
}

function merged(base: JsonObject, added: JsonObject): JsonObject {
  const entries = Object.entries(added).map(([key, value]) => {
    const [ours, theirs] = [asObject(base[key]), asObject(value)];
    return [key, ours && theirs ? merged(ours, theirs) : (value ?? base[key])];
  });
  return { ...base, ...Object.fromEntries(entries) };
}

/** One plugin's source tree, as it grows in memory. */
export class Draft {
  readonly tree: FileTree;
  /** The boxes whose layouts the original has, the main one first. */
  readonly homes: [BoxName, ...BoxName[]];
  /** The boxes of the new project: the default ones, and those of the original. */
  readonly layouts: readonly BoxName[];
  /** Paths are relative to the new project. */
  readonly diagnostics: Diagnostic[] = [];
  /** The original's files that have been dealt with. */
  readonly taken = new Set<string>();
  /** What the original's hooks and servers run or import. */
  readonly runFiles: ReadonlySet<BoxFile>;
  /** The paths that each box gets from the source folders of its skills. */
  readonly skillFiles = new Map<BoxName, Set<string>>();
  private readonly files = new Map<string, BoxFile>();
  private readonly json = new Map<string, JsonObject>();

  constructor(readonly original: Original) {
    this.tree = new FileTree(original.files);
    this.homes = [...new Set(original.readings.map(({ layout }) => layout))] as Draft["homes"];
    this.layouts = [...new Set([...LAYOUTS, ...this.homes])];
    this.runFiles = new Set(filesThatRun(this.tree, original.readings));
    for (const box of this.layouts) this.skillFiles.set(box, new Set());
  }

  /** How the owner of a box read the original, if that has the box's layout. */
  readingOf(box: BoxName): HostView | undefined {
    return this.original.readings.find(({ layout }) => layout === box);
  }

  /**
   * Which boxes get something that the original has in the layouts `holders`: those boxes, and also the boxes that the
   * import adds if the main layout is one of `holders`.
   */
  boxesFor(holders: readonly BoxName[]): BoxName[] {
    return this.layouts.filter((box) => holders.includes(this.homes.includes(box) ? box : this.homes[0]));
  }

  add(path: string, content: BoxFile | string): void {
    const file = typeof content === "string" ? { data: Buffer.from(content), executable: false } : content;
    this.files.set(path, { ...file, path });
  }

  /** Ships a file as it is, at `path` in these boxes. */
  ship(boxes: readonly BoxName[], path: string, content: BoxFile | string): void {
    if (this.layouts.every((box) => boxes.includes(box))) this.add(`public/${path}`, content);
    else for (const box of boxes) this.add(`native/${box}/${path}`, content);
  }

  /** Adds to JSON that the build merges into its own file of that path. */
  overlay(box: BoxName, path: string, value: JsonObject): void {
    const file = `native/${box}/${path}`;
    this.json.set(file, merged(this.json.get(file) ?? {}, value));
  }

  has(path: string): boolean {
    return this.files.has(path) || this.json.has(path);
  }

  /** Whether a file or folder that is shipped as it is, or with a part, will be at `path` in the box. */
  ships(box: BoxName, path: string): boolean {
    const places = [`public/${path}`, `native/${box}/${path}`, path].map((place) => place.replace(/\/?$/, "/"));
    return [...this.files.keys()].some((file) => places.some((place) => `${file}/`.startsWith(place)));
  }

  /** The boxes that have nothing at `path` so far. */
  lacking(path: string): BoxName[] {
    if (this.has(`public/${path}`) || (!path.startsWith("skills/") && this.has(path))) return [];
    return this.layouts.filter((box) => !this.has(`native/${box}/${path}`) && !this.skillFiles.get(box)?.has(path));
  }

  /** Ships a file at its old path in each box that lacks it, unless only case would tell it from a skill's file. */
  keepInPlace(file: BoxFile): void {
    const { path } = file;
    const boxes = this.lacking(path).filter((box) => {
      const twin = path.replace(/^skills\/[^/]+/, (folder) => folder.toLowerCase());
      return !this.skillFiles.get(box)?.has(twin);
    });
    this.ship(boxes, path, file);
  }

  finish(): BoxFile[] {
    for (const [path, value] of this.json) this.add(path, writeJson(value));
    return [...this.files.values()];
  }
}
