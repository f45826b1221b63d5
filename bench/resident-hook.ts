import { runInHost, step } from "../packages/testing/src/index";
import installHosts from "../tests/support/install-hosts";
import { interleave, median, milliseconds, type Row } from "./measure";
import { built, exampleFile, labKit } from "./projects";

const STEPS = 40;
/** The host's shell and the hook's thread start during the first calls of a session. */
const WARM_UP_STEPS = 3;

/** The time from one request of the real Claude Code to the next, with one shell command between them. */
async function timeSteps(dist: string, isGuarded: boolean): Promise<number[]> {
  const run = await runInHost({
    host: "claude",
    dist,
    steps: [
      ...Array.from({ length: WARM_UP_STEPS + STEPS }, (_none, index) => step.shell(`echo ${index}`, { expect: "ok" })),
      step.shell("echo --force", { expect: isGuarded ? "denied" : "ok" }),
    ],
  });
  const times = run.requests.map(({ time }) => time).slice(WARM_UP_STEPS, WARM_UP_STEPS + STEPS + 1);
  return times.slice(1).map((time, index) => time - (times[index] as number));
}

export async function measureResidentHook(): Promise<Row[]> {
  installHosts();
  const guard = "hooks/guard.ts";
  const unguarded = built(labKit({ [guard]: undefined }));
  const asProcess = built(labKit());
  const asResident = built(labKit({ [guard]: exampleFile(guard).replace("  run(", "  resident: true,\n  run(") }));
  const sessions = await interleave(
    9,
    {
      none: () => timeSteps(unguarded, false),
      process: () => timeSteps(asProcess, true),
      resident: () => timeSteps(asResident, true),
    },
    { warmUp: false },
  );
  const none = median(sessions.none.flat());
  const process = median(sessions.process.flat());
  const resident = median(sessions.resident.flat());
  return [
    {
      measure: "What a resident hook adds to a call in Claude Code",
      seen: `${milliseconds(resident - none)} against ${milliseconds(process - none)}, on a call of ${milliseconds(none)}`,
      value: (resident - none) / (process - none),
      unit: "x process",
      atMost: 0.1,
    },
  ];
}
