import { beforeAll, describe, expect, test } from "vitest";
import { runInHost, step } from "../../packages/testing/src/index";
import { configForAll, DRIVEN_HOSTS, factsOf } from "../support/hosts";
import { buildProject, part } from "../support/project";
import { FAULTS, faultyGuards, STUCK } from "./faulty-guards";

const { throws, exits, spins, logs, "child-logs": childLogs, "throws-later": throwsLater } = FAULTS;
const SELF_KILL = { code: 'process.kill(process.pid, "SIGKILL"); return new Promise(() => {});', reason: /^/ };
// Each hook runs for every command, so this is one fault of each kind.
const faults = {
  throws,
  exits,
  spins,
  logs,
  "child-logs": childLogs,
  "throws-later": throwsLater,
  ...STUCK,
  dies: SELF_KILL,
} as typeof FAULTS;

const residences = (host) =>
  factsOf(host).residentSupport?.("PreToolUse").level === "native" ? [false, true] : [false];

describe.each(DRIVEN_HOSTS.flatMap((host) => residences(host).map((resident) => ({ host, resident }))))(
  "$host, resident: $resident",
  ({ host, resident }) => {
    const names = Object.keys(faults);
    let run: Awaited<ReturnType<typeof runInHost>>;

    beforeAll(async () => {
      const tool = part("Tool", 'description: "Answers.", effect: "read-only", run: () => "alive"');
      const { dist } = await buildProject({
        ...configForAll(),
        ...faultyGuards(faults, `resident: ${resident},`),
        "tools/ping.ts": tool,
      });
      const steps = [
        ...names.map((name) => step.shell(`touch ${name}`)),
        step.shell("touch allowed"),
        step.tool("ping"),
      ];
      run = await runInHost({ host, dist, steps, timeout: 500_000 });
    });

    test.each(names)("a guard that %s stops the command", (name) => {
      expect(run.steps[names.indexOf(name)]).toMatchObject({
        status: "denied",
        text: expect.stringMatching(faults[name]?.reason as RegExp),
      });
      expect(run.files[name]).toBeUndefined();
    });

    test("after all that, an allowed command runs and the tool answers", () => {
      expect(run.files.allowed).toBe("");
      expect(run.steps.at(-1)?.text).toContain("alive");
    });
  },
);
