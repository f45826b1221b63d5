import type { MessagePort } from "node:worker_threads";
import type { HookReply } from "@hostpack/core";
import type { HookSetup, Outcomes } from "../hook/decide";
import type { residence } from "../hook/start-hook";
import type { Turn } from "../hook/turns";

export interface Job {
  input: string;
  /** Hooks that are not to run, since they have their outcome. */
  settled: Outcomes;
  /** Hooks that are to fail without running, each with the cause. */
  broken: Record<string, string>;
  /** One hook that is tried apart from the others, to learn its outcome. */
  trial?: string;
}

/** What the runner needs if it hears no more from the thread. */
export interface Progress {
  outcomes: Outcomes;
  /** The hooks whose code may hold the thread, with the seconds that each may take. */
  running: Record<string, number>;
  reply?: HookReply;
}

/** The test kit's: it may name the one hook that is to run, and watch the outcomes. */
const testKit = globalThis as { __hostpackOnly?: string; __hostpackObserve?(outcomes: Outcomes): void };

/** Loads a hook bundle as a resident hook's is loaded, and does one job at a time. */
export function serveJobs(port: MessagePort, file: string): void {
  const { __hostpackOnly: only, __hostpackObserve: observe } = testKit;
  (globalThis as typeof residence).__hostpackResident = (setup, decide) => {
    const { hooks } = setup.facts;
    const modules = new Map<string, ReturnType<HookSetup["load"]>>();

    port.on("message", ({ input, settled, broken, trial }: Job) => {
      let outcomes = settled;
      let turns: readonly Turn[] = [];
      const report = (names: readonly string[], reply?: HookReply): void => {
        const running = hooks.filter(({ hook }) => names.includes(hook)).map((own) => [own.hook, own.timeoutSeconds]);
        port.postMessage({ outcomes, running: Object.fromEntries(running), reply } satisfies Progress);
      };
      const onProgress = (): void => {
        if (!turns.length) return;
        outcomes = Object.fromEntries(turns.flatMap(({ facts, outcome }) => (outcome ? [[facts.hook, outcome]] : [])));
        report(turns.filter(({ deadline, outcome }) => deadline && !outcome).map(({ facts }) => facts.hook));
      };
      const load: HookSetup["load"] = (hook) => {
        if (Object.hasOwn(broken, hook)) throw broken[hook];
        report([hook]);
        if (!modules.has(hook)) modules.set(hook, setup.load(hook));
        return modules.get(hook) as ReturnType<HookSetup["load"]>;
      };
      testKit.__hostpackObserve = (all): void => {
        outcomes = all;
        if (!trial) observe?.(all);
      };
      const chosen = trial ?? only;
      const others = hooks.filter(({ hook }) => chosen && hook !== chosen);
      const skipped = Object.fromEntries(others.map(({ hook }) => [hook, { result: {}, skipped: true }]));
      decide(
        { ...setup, load },
        {
          readInput: () => input,
          settled: { ...skipped, ...settled },
          onWait(all): void {
            turns = all;
            onProgress();
          },
          onProgress,
          done: (reply) => report([], reply),
        },
      );
    });
  };
  require(file);
}
