import { now, type Turn } from "./turns";

// Code that loops after an `await` holds the thread where neither a timer nor V8's watchdog reaches it. A second thread
// then starts the bundle again, for the hooks that have not answered yet, and ends this process as that one ended.

interface WatchdogData {
  /** When the first thread last showed life, the deadline of the hook that holds it, and that hook's index. */
  cells: Float64Array;
  /** Set by whichever thread answers. */
  claim: Int32Array;
  hooks: string[];
  args: string[];
  input: string;
}

/** Runs in the second thread, from its own text, so it can use nothing around it. */
function watch(load: NodeJS.Require): void {
  const threads = load("node:worker_threads") as typeof import("node:worker_threads");
  const { cells, claim, hooks, args, input } = threads.workerData as WatchdogData;
  let outcomes = "{}";
  threads.parentPort?.on("message", (text: string) => {
    outcomes = text;
  });
  setInterval(() => {
    const [alive = 0, deadline = 0, index = 0] = cells;
    if (process.uptime() * 1000 < Math.max(alive, deadline) + 1000 || Atomics.exchange(claim, 0, 1)) return;
    try {
      const settled = { [String(hooks[index])]: "timeout", ...JSON.parse(outcomes) };
      const { spawnSync } = load("node:child_process") as typeof import("node:child_process");
      const { status } = spawnSync(process.execPath, args, {
        input: JSON.stringify({ input, settled }),
        stdio: ["pipe", 1, 2],
      });
      // Node would add a line about the inspector to the answer.
      (load("node:fs") as typeof import("node:fs")).closeSync(2);
      // Only the first thread can give an exit code, and only the inspector can make it do so now.
      const session = new (load("node:inspector") as typeof import("node:inspector")).Session();
      session.connectToMainThread();
      session.post("Runtime.evaluate", { expression: `process.reallyExit(${status ?? 1})` });
      session.disconnect();
    } finally {
      setTimeout(() => process.kill(process.pid, "SIGKILL"), 1000);
    }
  }, 100);
}

export interface Watchdog {
  /** Tells it that the first thread is alive, and the outcomes so far. */
  report(outcomes: object): void;
  /** Tells it whose code is running. */
  noteHolder(turn: Turn): void;
  /** Returns only if the answer is still this thread's to give. */
  claimAnswer(): void;
}

/** `args` start the second process, which reads a `Resumption`. */
export function startWatchdog(args: string[], input: string, turns: readonly Turn[]): Watchdog {
  const { Worker } = require("node:worker_threads") as typeof import("node:worker_threads");
  const cells = new Float64Array(new SharedArrayBuffer(24));
  const claim = new Int32Array(new SharedArrayBuffer(4));
  const hooks = turns.map(({ facts }) => facts.hook);
  const beat = (): void => {
    cells[0] = now();
  };
  beat();
  setInterval(beat, 200);
  const workerData: WatchdogData = { cells, claim, hooks, args, input };
  // With streams of its own the thread leaves ours alone, which are slow to open.
  const worker = new Worker(`(${watch})(require)`, { eval: true, workerData, stdout: true, stderr: true });
  return {
    report(outcomes): void {
      beat();
      worker.postMessage(JSON.stringify(outcomes));
    },
    noteHolder: (turn) => cells.set([turn.deadline ?? 0, turns.indexOf(turn)], 1),
    claimAnswer(): void {
      if (Atomics.exchange(claim, 0, 1)) Atomics.wait(claim, 0, 1);
    },
  };
}
