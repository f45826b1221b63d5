import { type BoxFile, compareText, type Diagnostic, DiagnosticError, type Json } from "@hostpack/core";
import { type MarkdownFile, readJson, readMarkdown } from "@hostpack/text";
import type { FoundJson, PluginFiles } from "./model";

/** Several hosts read the same bytes; they are parsed once. */
const parsedMarkdown = new WeakMap<Uint8Array, MarkdownFile>();

/** Look-ups in a plugin's files. A file that cannot be parsed counts as absent and is noted in `problems`. */
export class FileTree {
  readonly problems: Diagnostic[] = [];
  private readonly byPath: Map<string, BoxFile>;
  /** Each folder with the paths of all files below it. */
  private readonly folders = new Map<string, string[]>([[".", []]]);
  private readonly failed = new Set<string>();

  constructor(readonly source: PluginFiles) {
    const sorted = source.files.toSorted((a, b) => compareText(a.path, b.path));
    this.byPath = new Map(sorted.map((file) => [file.path, file]));
    for (const path of this.byPath.keys()) this.addToFolders(path, [path]);
    for (const folder of source.unread ?? []) this.addToFolders(`${folder}/`, []);
  }

  file(path: string): BoxFile | undefined {
    return this.byPath.get(path);
  }

  isFolder(path: string): boolean {
    return this.folders.has(path);
  }

  /** A file or a folder. What lies in an unread folder is taken to exist. */
  has(path: string): boolean {
    if (this.byPath.has(path) || this.folders.has(path)) return true;
    return this.source.unread?.some((folder) => path.startsWith(`${folder}/`)) ?? false;
  }

  /** The paths of all files below a folder, sorted. */
  under(folder: string): readonly string[] {
    return this.folders.get(folder) ?? [];
  }

  /** The path that differs from this one only by letter case. */
  otherCase(path: string): string | undefined {
    const lower = path.toLowerCase();
    return [...this.byPath.keys(), ...this.folders.keys()].find(
      (other) => other !== path && other.toLowerCase() === lower,
    );
  }

  json(path: string): FoundJson | undefined {
    return this.parse(path, (data) => ({ file: path, path: [], value: readJson(data, path) as Json }));
  }

  markdown(path: string): MarkdownFile | undefined {
    return this.parse(path, (data) => {
      const markdown = parsedMarkdown.get(data) ?? readMarkdown(data, path);
      parsedMarkdown.set(data, markdown);
      return markdown;
    });
  }

  private addToFolders(path: string, files: readonly string[]): void {
    for (const folder of [".", ...[...path.matchAll(/\//g)].map(({ index }) => path.slice(0, index))]) {
      const below = this.folders.get(folder) ?? [];
      below.push(...files);
      this.folders.set(folder, below);
    }
  }

  private parse<Result>(path: string, read: (data: Uint8Array) => Result): Result | undefined {
    const file = this.byPath.get(path);
    if (!file || this.failed.has(path)) return undefined;
    try {
      return read(file.data);
    } catch (cause) {
      if (!(cause instanceof DiagnosticError)) throw cause;
      this.failed.add(path);
      this.problems.push(...cause.diagnostics);
      return undefined;
    }
  }
}
