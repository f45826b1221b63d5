import fs from "node:fs";
import path from "node:path";
import { isInside } from "@hostpack/compiler";

export interface WatcherOptions {
  /** Links are followed only to what lies in here. */
  boundary: string;
  isIgnored(file: string): boolean;
  onChange(file: string): void;
  onFailure(folder: string, cause: NodeJS.ErrnoException): void;
}

interface WatchedFolder {
  handle: fs.FSWatcher;
  /** All that lies below it counts, and not only the single files that were asked for. */
  whole: boolean;
}

function statOf(file: string): fs.Stats | undefined {
  try {
    return fs.lstatSync(file, { throwIfNoEntry: false });
  } catch {
    return undefined;
  }
}

/**
 * Watches folders, never files, so that a file which an editor replaces by renaming stays watched. Node 20's own
 * recursive watcher loses such files on Linux, and cannot leave out `node_modules`.
 */
export class Watcher {
  private readonly folders = new Map<string, WatchedFolder>();
  private readonly trees = new Set<string>();
  private readonly files = new Set<string>();

  constructor(private readonly options: WatcherOptions) {}

  /** Watches all that is or will be below `folder`. What has changed there since the time `since` is reported. */
  addTree(folder: string, since: number): void {
    this.trees.add(folder);
    this.addFile(folder, Number.POSITIVE_INFINITY);
    if (!this.folders.get(folder)?.whole) this.walk(folder, since);
  }

  /** Watches one path, which need not exist. It is reported if it has changed since the time `since`. */
  addFile(file: string, since: number): void {
    if (this.files.has(file)) return;
    this.files.add(file);
    this.watchNear(file);
    const isInTree = this.folders.get(path.dirname(file))?.whole && !this.options.isIgnored(file);
    if (!isInTree && (statOf(file)?.ctimeMs ?? -1) >= since) this.options.onChange(file);
  }

  private watchNear(file: string): void {
    let folder = path.dirname(file);
    while (!fs.existsSync(folder) && folder !== path.dirname(folder)) folder = path.dirname(folder);
    if (!this.folders.has(folder)) this.open(folder);
  }

  close(folder?: string): void {
    for (const [watched, { handle }] of this.folders) {
      if (folder !== undefined && !isInside(folder, watched)) continue;
      handle.close();
      this.folders.delete(watched);
    }
  }

  private open(folder: string): WatchedFolder | undefined {
    try {
      const handle = fs.watch(folder, (_event, name) => this.onEvent(folder, name));
      // Windows reports a watched folder's removal as an error.
      handle.on("error", () => this.onEvent(folder, null));
      this.folders.set(folder, { handle, whole: false });
    } catch (thrown) {
      const cause = thrown as NodeJS.ErrnoException;
      if (cause.code !== "ENOENT") this.options.onFailure(folder, cause);
    }
    return this.folders.get(folder);
  }

  /** The watch comes before the listing, so that nothing made in between is missed. */
  private walk(folder: string, since: number): void {
    const watched = this.folders.get(folder) ?? this.open(folder);
    if (!watched) return;
    watched.whole = true;
    let names: string[] = [];
    try {
      names = fs.readdirSync(folder);
    } catch {
      // It has gone again, which its parent will report.
    }
    for (const name of names) this.visit(path.join(folder, name), since);
  }

  private visit(file: string, since: number): void {
    const stats = this.options.isIgnored(file) ? undefined : statOf(file);
    if (stats?.isDirectory()) this.walk(file, since);
    else if (stats && stats.ctimeMs >= since) this.options.onChange(file);
    if (!stats?.isSymbolicLink() || !fs.existsSync(file)) return;
    const target = fs.realpathSync(file);
    if (!isInside(this.options.boundary, target) || isInside(target, file) || this.options.isIgnored(target)) return;
    if (statOf(target)?.isDirectory()) this.addTree(target, since);
    else this.addFile(target, since);
  }

  private isAskedFor(file: string): boolean {
    const stem = file.slice(0, file.length - path.extname(file).length);
    // An import may leave out the extension, or say `.js` for `.ts`.
    const endings = /\.([cm]?[jt]sx?|json)$/.test(file) ? ["", ".js", ".mjs", ".cjs"] : [];
    const meant = endings.map((ending) => stem + ending);
    return meant.some((each) => this.files.has(each)) || [...this.files].some((each) => isInside(file, each));
  }

  private onEvent(folder: string, name: string | null): void {
    // Linux reports a folder's own removal under the folder's own name.
    const isOwn = name === null || (name === path.basename(folder) && !statOf(path.join(folder, name)));
    const whole = this.folders.get(folder)?.whole;
    for (const file of [...(name === null ? [] : [path.join(folder, name)]), ...(isOwn ? [folder] : [])]) {
      if ((whole && !this.options.isIgnored(file)) || this.isAskedFor(file)) this.refresh(file);
    }
  }

  /** A folder of this name may be a new one, to which the old watch is deaf. */
  private refresh(file: string): void {
    const stats = statOf(file);
    this.options.onChange(file);
    if (stats?.isFile() && !this.folders.has(file)) return;
    this.close(file);
    if (this.folders.get(path.dirname(file))?.whole) this.visit(file, 0);
    for (const tree of [...this.trees].filter((each) => isInside(file, each))) this.addTree(tree, 0);
    for (const each of [...this.files].filter((asked) => isInside(file, asked))) this.watchNear(each);
  }
}
