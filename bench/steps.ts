import type { HostName } from "../packages/core/src/index";
import { runInHost, step } from "../packages/testing/src/index";

const STEPS = 40;
/** The host's shell and the hook's thread start during the first calls of a session. */
const WARM_UP_STEPS = 3;

/** The time from one request of a real host to the next, with one shell command between them. */
export async function timeSteps(host: HostName, dist: string, isGuarded: boolean): Promise<number[]> {
  const run = await runInHost({
    host,
    dist,
    steps: [
      ...Array.from({ length: WARM_UP_STEPS + STEPS }, (_none, index) => step.shell(`echo ${index}`, { expect: "ok" })),
      step.shell("echo --force", { expect: isGuarded ? "denied" : "ok" }),
    ],
  });
  const turns = run.requests.filter(({ purpose }) => purpose === "turn");
  const times = turns.map(({ time }) => time).slice(WARM_UP_STEPS, WARM_UP_STEPS + STEPS + 1);
  return times.slice(1).map((time, index) => time - (times[index] as number));
}
