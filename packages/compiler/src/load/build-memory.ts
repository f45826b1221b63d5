import { isInside } from "../source/paths";

/** What one piece of work was made from. */
export interface Reads {
  /** Absolute paths, with the imports that were not found. */
  files: Set<string>;
  /** False when it failed, or may depend on more than `files`. */
  reusable: boolean;
}

/** Files that steer the bundler without being bundled: package.json, a tsconfig, a lockfile. */
const STEERING = /\.(jsonc?|lockb?)$|-lock\.yaml$/;
const CODE = /\.[cm]?[jt]sx?$/;

/** Lets a watcher's next build reuse the evaluations and bundles whose sources have not changed. */
export class BuildMemory {
  /** Every file that the builds so far have imported or tried to, outside `node_modules`. */
  readonly imported = new Set<string>();
  private readonly kept = new Map<string, { signature: string; files: string[]; value: unknown }>();

  /** Runs `work`, unless `slot` holds what it gave for the same `request`. */
  async keep<T>(slot: string, request: unknown, work: (reads: Reads) => Promise<T>): Promise<T> {
    const signature = JSON.stringify(request);
    const last = this.kept.get(slot);
    if (last?.signature === signature) return last.value as T;
    this.kept.delete(slot);
    const reads: Reads = { files: new Set(), reusable: true };
    const value = await work(reads);
    const files = [...reads.files].filter((file) => !/[\\/]node_modules[\\/]/.test(file));
    for (const file of files) this.imported.add(file);
    if (reads.reusable) this.kept.set(slot, { signature, files, value });
    return value;
  }

  /** Call it between builds, for each file or folder that was changed, added or removed. */
  forget(changed: string): void {
    const users = [...this.kept].filter(([, { files }]) => files.some((file) => isInside(changed, file)));
    // A new module may take an import away from an old one, as `x.ts` does from `x/index.ts`.
    if (STEERING.test(changed) || (CODE.test(changed) && !this.imported.has(changed))) this.kept.clear();
    for (const [slot] of users) this.kept.delete(slot);
  }
}
