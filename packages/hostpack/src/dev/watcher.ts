import fs from "node:fs";
import { type ChokidarOptions, FSWatcher } from "chokidar";

export interface WatcherOptions {
  /** What to leave out below a folder. */
  isIgnored(file: string): boolean;
  onChange(file: string): void;
  onFailure(cause: NodeJS.ErrnoException): void;
}

const ENDINGS = [".ts", ".tsx", ".mts", ".cts", ".js", ".jsx", ".mjs", ".cjs", ".json"];

/** Watches what a build has read. A watch starts after the read, so it also reports what changed in between. */
export class Watcher {
  private readonly watchers: FSWatcher[] = [];
  private readonly paths = new Set<string>();

  constructor(private readonly options: WatcherOptions) {}

  /** Watches all that is or will be below these folders. */
  addTrees(folders: readonly string[], since: number): Promise<void> {
    return this.add(folders, since, { ignored: this.options.isIgnored });
  }

  /** Watches single files, which need not exist. */
  addFiles(files: readonly string[], since: number): Promise<void> {
    return this.add(files, since, { depth: 0 });
  }

  /** An import that was not found may leave out the extension, or say `.js` for `.ts`. */
  addImports(files: readonly string[], since: number): Promise<void> {
    const meant = (file: string): string[] => ENDINGS.map((ending) => file.replace(/\.[cm]?js$/, "") + ending);
    return this.addFiles([...files, ...files.filter((file) => !fs.existsSync(file)).flatMap(meant)], since);
  }

  private async add(paths: readonly string[], since: number, options: ChokidarOptions): Promise<void> {
    const added = paths.filter((each) => !this.paths.has(each) && this.paths.add(each));
    if (added.length === 0) return;
    let isScanning = true;
    const watcher = new FSWatcher({ ...options, atomic: false, alwaysStat: true })
      .on("all", (event, file, stats) => {
        const isOld = event === "addDir" || (event === "add" && stats && stats.ctimeMs < since);
        if (!(isScanning && isOld)) this.options.onChange(file);
      })
      .on("error", (cause) => this.options.onFailure(cause as NodeJS.ErrnoException));
    this.watchers.push(watcher);
    await new Promise<void>((resolve) => watcher.once("ready", resolve).add(added));
    isScanning = false;
  }

  async close(): Promise<void> {
    await Promise.all(this.watchers.map((watcher) => watcher.close()));
  }
}
