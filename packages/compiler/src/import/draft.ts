import type { BoxFile, BoxName, Diagnostic, JsonObject } from "@hostpack/core";
import type { FoundMarkdown, HostView, PluginFiles } from "@hostpack/host-kit/read";
import { asObject, FileTree } from "@hostpack/host-kit/read";
import { writeJson } from "@hostpack/text";
import { LAYOUTS } from "./layouts";
import type { OlderLayout } from "./older-layout";
import { filesThatRun } from "./reached-files";

/** Kept in the project and shipped in no box: the build passes over a folder whose name starts with `_`. */
export const UNUSED = "native/_unused";
export const CONFIG_FILE = "hostpack.config.ts";

/** One plugin's files, before any host has read them. */
export interface Given {
  files: PluginFiles;
  /** The rules of a host's folder in a project. */
  projectRules?: FoundMarkdown[];
  twins?: Omit<Twin, "readings">[];
}

/** The same plugin for another host, in a folder of its own. */
export interface Twin {
  /** From the folder that was given. */
  folder: string;
  files: PluginFiles;
  readings: [HostView, ...HostView[]];
}

/** One plugin as it was found. */
export interface Original extends Given {
  twins?: Twin[];
  /** What its hosts load from it, the main layout's first. */
  readings: [HostView, ...HostView[]];
  /** Its entries in the marketplace's catalogues. */
  entries: JsonObject[];
  older?: OlderLayout;
}

function merged(base: JsonObject, added: JsonObject): JsonObject {
  const entries = Object.entries(added).map(([key, value]) => {
    const [ours, theirs] = [asObject(base[key]), asObject(value)];
    if (Array.isArray(base[key]) && Array.isArray(value)) return [key, [...base[key], ...value]];
    return [key, ours && theirs ? merged(ours, theirs) : (value ?? base[key])];
  });
  return { ...base, ...Object.fromEntries(entries) };
}

/** One plugin's source tree, as it grows in memory. */
export class Draft {
  readonly tree: FileTree;
  /** The boxes whose layouts the original has, the main one first. */
  readonly homes: [BoxName, ...BoxName[]];
  /** The boxes that the source suits: the default ones, those of the original, and those that were asked for. */
  readonly layouts: readonly BoxName[];
  readonly twins: ReadonlyMap<BoxName, Twin>;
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

  constructor(
    readonly original: Original,
    asked: readonly BoxName[] = [],
  ) {
    this.tree = new FileTree(original.files);
    this.homes = [...new Set(original.readings.map(({ layout }) => layout))] as Draft["homes"];
    this.twins = new Map(original.twins?.map((twin) => [twin.readings[0].layout, twin]));
    this.layouts = [...new Set([...LAYOUTS, ...this.homes, ...this.twins.keys(), ...asked])];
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

  /** Whether a box's own folder in the original has these parts, which it then keeps in place of the main folder's. */
  twinHas(box: BoxName, kind: "hooks" | "servers"): boolean {
    return !!this.twins.get(box)?.readings.some((reading) => reading[kind].length > 0);
  }

  private suitsTwin(box: BoxName, path: string, content: BoxFile | string): boolean {
    const own = this.twins.get(box)?.files.files.find((file) => file.path === path);
    if (!own) return !(path.startsWith("hooks/") && this.twinHas(box, "hooks"));
    return typeof content !== "string" && Buffer.compare(own.data, content.data) === 0;
  }

  /** Ships a file as it is, at `path` in these boxes. */
  ship(wanted: readonly BoxName[], path: string, content: BoxFile | string): void {
    const boxes = wanted.filter((box) => this.suitsTwin(box, path, content));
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
  keepInPlace(file: BoxFile, mayHave: (box: BoxName) => boolean = () => true): void {
    const { path } = file;
    const boxes = this.lacking(path).filter((box) => {
      const lowered = path.replace(/^skills\/[^/]+/, (folder) => folder.toLowerCase());
      return mayHave(box) && !this.skillFiles.get(box)?.has(lowered);
    });
    this.ship(boxes, path, file);
  }

  finish(): BoxFile[] {
    for (const [path, value] of this.json) this.add(path, writeJson(value));
    return [...this.files.values()];
  }
}
