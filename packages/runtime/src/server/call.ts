import type { Running, ToolContext } from "@hostpack/core";
import { logger } from "../process/log";
import { ensureDataDir } from "../process/running";

const log = /* @__PURE__ */ logger("info", "server");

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

export interface CallState {
  readonly signal: AbortSignal;
  readonly over: boolean;
}

const SOURCES: unique symbol = Symbol();
type Sourced = { [SOURCES]: { running: Running; call: CallState } };

// Shared by every context, since an object literal with getters of its own is slow to make. They stay own
// properties, so that `{ ...context }` has them.
const DATA_DIR: PropertyDescriptor = {
  enumerable: true,
  get(this: Sourced): string {
    return ensureDataDir(this[SOURCES].running);
  },
};
const SIGNAL: PropertyDescriptor = {
  enumerable: true,
  get(this: Sourced): AbortSignal {
    return this[SOURCES].call.signal;
  },
};

/** `report` is absent when the client did not ask for progress. */
export function createToolContext(
  running: Running,
  call: CallState,
  projectDir: string | undefined,
  report?: (progress: ProgressReport) => void,
  auth?: unknown,
): ToolContext {
  let reached = Number.NEGATIVE_INFINITY;
  const context: Omit<ToolContext, "dataDir" | "signal"> = {
    host: running.host,
    projectDir,
    pluginRoot: running.root,
    log,
    auth,
    // A transport that can ask replaces these.
    confirm: async () => "unavailable",
    ask: async () => undefined,
    progress(progress: number, total?: number, message?: string): void {
      // The protocol wants a rising value, and silence after the answer.
      if (!report || call.over || !Number.isFinite(progress) || progress <= reached) return;
      reached = progress;
      report({ progress, total: Number.isFinite(total) ? total : undefined, message });
    },
  };
  Object.defineProperty(context, SOURCES, { value: { running, call } });
  Object.defineProperty(context, "dataDir", DATA_DIR);
  return Object.defineProperty(context, "signal", SIGNAL) as ToolContext;
}
