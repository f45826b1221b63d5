import { createHash } from "node:crypto";
import fs from "node:fs";
import { LIMITS } from "@hostpack/core";

/** One save is several events, and a checkout is many saves. */
const QUIET_MS = 20;
/** A file that is written without pause must not hold up the build for ever. */
const LONGEST_WAIT_MS = 500;

function fingerprint(file: string): string | undefined {
  try {
    const stats = fs.statSync(file);
    if (!stats.isFile() || stats.size > LIMITS.fileBytes) return undefined;
    return createHash("sha256").update(fs.readFileSync(file)).digest("hex");
  } catch {
    return "gone";
  }
}

/** Gathers changed paths into batches, one for each build. */
export class Changes {
  private readonly pending = new Set<string>();
  private readonly fingerprints = new Map<string, string | undefined>();
  private onAdd?: () => void;

  add(file: string): void {
    this.pending.add(file);
    this.onAdd?.();
  }

  /** Waits for a change and then for a pause. Empty when `signal` ends the wait. */
  async next(signal: AbortSignal): Promise<string[]> {
    let [quiet, longest]: (NodeJS.Timeout | undefined)[] = [];
    let finish = (): void => {};
    await new Promise<void>((resolve) => {
      finish = resolve;
      signal.addEventListener("abort", finish);
      this.onAdd = (): void => {
        clearTimeout(quiet);
        quiet = setTimeout(finish, QUIET_MS);
        longest ??= setTimeout(finish, LONGEST_WAIT_MS);
      };
      if (this.pending.size || signal.aborted) this.onAdd();
    });
    signal.removeEventListener("abort", finish);
    this.onAdd = undefined;
    clearTimeout(quiet);
    clearTimeout(longest);
    const batch = signal.aborted ? [] : [...this.pending];
    this.pending.clear();
    for (const file of batch) this.fingerprints.set(file, fingerprint(file));
    return batch;
  }

  /**
   * Call it after a build. The author's modules run in each build and may write files, which must not start another. So
   * this forgets the files whose content is unchanged, and those that `isEcho` names.
   */
  dropEchoes(isEcho: (file: string) => boolean): void {
    for (const file of this.pending) {
      const before = this.fingerprints.get(file);
      if (isEcho(file) || (before !== undefined && before !== "gone" && before === fingerprint(file)))
        this.pending.delete(file);
    }
  }
}
