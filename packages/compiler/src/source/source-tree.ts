import fs from "node:fs";
import path from "node:path";
import { type BoxFile, compareText, type Diagnostic, error, LIMITS, warning } from "@hostpack/core";
import { collecting } from "../load/collect";
import { Gate, missingSubmodule, overLimit, readAdmitted } from "./gate";
import { EXECUTABLE_MODE, readGitModes, SUBMODULE_MODE } from "./git-state";
import { isInside } from "./paths";

/** What tools and operating systems leave behind. It never ships. */
export const LITTER = /^(node_modules|\.git|\.DS_Store|\._.*|Thumbs\.db|desktop\.ini|__pycache__|\.venv|\.turbo)$/;

export interface Entry {
  name: string;
  /** Relative to the plugin's folder, with forward slashes. */
  path: string;
  isFolder: boolean;
}

/** Reads an author's folder: follows the links that it may, and passes what ships through the gate. */
export class SourceTree {
  readonly diagnostics: Diagnostic[] = [];
  readonly gate: Gate;
  private readonly libraries: string[] = [];
  private bytesRead = 0;
  private filesRead = 0;

  constructor(
    readonly dir: string,
    private readonly workspaceRoot: string,
    private readonly git: { modes?: Map<string, string> } = {},
  ) {
    this.gate = new Gate(dir);
  }

  /** A plugin of this marketplace. Git's index is read once for them all. */
  member(dir: string): SourceTree {
    return new SourceTree(dir, this.dir, this.git);
  }

  /** Lets the plugin take files from a library's folder, given by its real path. */
  admitLibrary(folder: string): void {
    this.libraries.push(folder);
  }

  absolute(file: string): string {
    return path.join(this.dir, file);
  }

  /** A folder's entries in a fixed order. */
  list(folder: string): Entry[] {
    const entries = fs
      .readdirSync(this.absolute(folder), { withFileTypes: true })
      .filter(({ name }) => !LITTER.test(name));
    if (!entries.length && this.gitMode(fs.realpathSync(this.absolute(folder))) === SUBMODULE_MODE)
      this.diagnostics.push(missingSubmodule(folder));
    return entries
      .sort((a, b) => compareText(a.name.normalize(), b.name.normalize()))
      .flatMap((entry) => {
        const file = folder ? `${folder}/${entry.name}` : entry.name;
        // Most of what lies at the root is not ours to judge; `read` and `mayFollow` check what is used.
        const stats = entry.isSymbolicLink() ? this.follow(file, folder !== "") : entry;
        return stats?.isDirectory() || stats?.isFile()
          ? [{ name: entry.name, path: file, isFolder: stats.isDirectory() }]
          : [];
      });
  }

  private linkProblem(file: string): string | undefined {
    let target: string;
    try {
      target = fs.realpathSync(this.absolute(file));
    } catch (thrown) {
      return (thrown as NodeJS.ErrnoException).code === "ELOOP" ? "leads in a loop" : "leads nowhere";
    }
    if (![this.workspaceRoot, ...this.libraries].some((root) => isInside(root, target)))
      return "leads outside the workspace";
    for (let parent = file; parent !== "."; ) {
      parent = path.posix.dirname(parent);
      if (isInside(target, fs.realpathSync(this.absolute(parent)))) return "leads in a loop";
    }
    return undefined;
  }

  mayFollow(file: string): boolean {
    const problem = this.linkProblem(file);
    const fix = "Point it at something inside the workspace, or replace it with a copy.";
    if (problem) this.diagnostics.push(error("link-invalid", `The symbolic link ${file} ${problem}.`, fix, { file }));
    return !problem;
  }

  private follow(file: string, judge: boolean): fs.Stats | undefined {
    if (judge && !this.mayFollow(file)) return undefined;
    // A broken link at the root is listed as itself, so that using it is reported.
    return fs.existsSync(this.absolute(file))
      ? fs.statSync(this.absolute(file))
      : ({ isDirectory: () => false, isFile: () => true } as fs.Stats);
  }

  /** A file's bytes. Throws a `DiagnosticError` for one that the gate refuses, and past the plugin's limits. */
  read(file: string): Buffer {
    const data = readAdmitted(this.dir, this.absolute(file));
    this.bytesRead += data.length;
    this.filesRead += 1;
    if (this.bytesRead > LIMITS.pluginBytes) throw overLimit(file, "The plugin is over the limit of 100 MB.");
    if (this.filesRead > LIMITS.pluginFiles) throw overLimit(file, "The plugin is over the limit of 10,000 files.");
    return data;
  }

  private gitMode(real: string): string | undefined {
    this.git.modes ??= readGitModes(this.workspaceRoot);
    return this.git.modes.get(real);
  }

  /** The disk's own bit is not used, since Windows has none and the box would differ by machine. */
  private isExecutable(file: string, real: string, data: Buffer): boolean {
    if (data[0] === 0x23 && data[1] === 0x21) return true;
    const recorded = this.gitMode(real);
    if (recorded === undefined && fs.statSync(real).mode & 0o100) {
      const message = `${file} is executable here, but will not be in the boxes.`;
      const fix = `Give it a shebang, or record the bit with: git add --chmod=+x ${file}`;
      this.diagnostics.push(warning("exec-bit-lost", message, fix, { file }));
    }
    return recorded === EXECUTABLE_MODE;
  }

  /** The file as it will ship at `boxPath`; nothing for a secret or a bad link. */
  ship(file: string, boxPath: string, { plain = false } = {}): BoxFile[] {
    if (!this.mayFollow(file)) return [];
    const real = fs.realpathSync(this.absolute(file));
    const data = collecting(this.diagnostics, () => this.read(file));
    if (!data || !this.gate.admitCopy(file, real, data)) return [];
    // macOS may store a name decomposed.
    return [
      { path: boxPath.normalize(), data, executable: !plain && this.isExecutable(file, real, data), source: file },
    ];
  }

  /** Everything under `folder`, with paths relative to it. */
  shipFolder(folder: string, wanted: (relative: string) => boolean = () => true, from: string = folder): BoxFile[] {
    return this.list(from).flatMap((entry) => {
      const relative = entry.path.slice(folder.length + 1);
      if (entry.isFolder) return this.shipFolder(folder, wanted, entry.path);
      return wanted(relative) ? this.ship(entry.path, relative) : [];
    });
  }
}
