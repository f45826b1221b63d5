import type { Running, ToolContext } from "@hostpack/core";
import { ensureDataDir, log } from "../process/running";

/** One `tools/call` in flight. */
export class Call {
  /** Once set, nothing more is sent for this call. */
  over = false;
  private cancelled = false;
  // Made only for a tool that asks: an AbortController costs more than the rest of a call.
  private controller?: AbortController;

  get signal(): AbortSignal {
    this.controller ??= new AbortController();
    if (this.cancelled) this.controller.abort();
    return this.controller.signal;
  }

  cancel(): void {
    this.over = true;
    this.cancelled = true;
    this.controller?.abort();
  }
}

export interface ProgressReport {
  progress: number;
  total?: number;
  message?: string;
}

/** `report` is absent when the client did not ask for progress. */
export function createToolContext(
  running: Running,
  call: { readonly signal: AbortSignal; readonly over: boolean },
  projectDir: string | undefined,
  report?: (progress: ProgressReport) => void,
  auth?: unknown,
): ToolContext {
  let reached = Number.NEGATIVE_INFINITY;
  return {
    host: running.host,
    projectDir,
    pluginRoot: running.root,
    get dataDir(): string {
      return ensureDataDir(running);
    },
    get signal(): AbortSignal {
      return call.signal;
    },
    log,
    auth,
    progress(progress: number, total?: number, message?: string): void {
      // The protocol wants a rising value, and silence after the answer.
      if (!report || call.over || !Number.isFinite(progress) || progress <= reached) return;
      reached = progress;
      report({ progress, total: Number.isFinite(total) ? total : undefined, message });
    },
  };
}
