import { eventOf, type Launched, reportHeldPipes } from "@hostpack/compiler/check";
import type { FoundHook, Report } from "@hostpack/host-kit/read";
import type { Ended, Handler, HookReading } from "@hostpack/host-kit/testing";
import { runInGroup } from "@hostpack/programs";
import { programOf, writeFiles } from "@hostpack/testing/throwaway";
import { NEEDS_NETWORK, reportSkipped } from "./crash";
import { judgeAnswer } from "./judge-answer";
import { fileOf, sampleEvents } from "./samples";
import type { TrialHome } from "./trial-home";

/** How long a hook is waited for, whatever its own timeout. */
const PATIENCE_SECONDS = 20;
const MOST_OUTPUT = 32 * 2 ** 20;

/** Only such a group may be ended later: the number of any other can pass to a stranger's process. */
function isGroupAlive(group: number): boolean {
  try {
    return group > 0 && process.kill(-group, 0);
  } catch {
    return false;
  }
}

/** Fires the samples that the hook's matcher lets through, up to the first that shows a fault. */
export async function tryHook(home: TrialHome, launched: Launched, hook: FoundHook, report: Report): Promise<void> {
  const { host, simulator } = home;
  const { subject, place } = launched;
  const event = eventOf(host, hook);
  const handler = hook.value as Handler;
  const all = sampleEvents(home, launched, event);
  if (all.length === 0) return reportSkipped(launched, "there is no sample of that event", report);
  if (hook.value.shell === "powershell" && process.platform !== "win32")
    return reportSkipped(launched, "it is written for PowerShell", report);
  const { matcher = "" } = hook;
  const samples = all
    .map((sample) => ({ sample, delivery: simulator.deliver(sample) }))
    .filter(({ delivery }) => (delivery.event ?? hook.event) === hook.event)
    .filter(
      ({ delivery: { names } }) =>
        /^\*?$/.test(matcher) || (names?.some((name) => simulator.matches(matcher, name)) ?? true),
    );
  if (samples.length === 0) return reportSkipped(launched, `no sample passes its matcher in ${host.title}`, report);

  const timeout = host.reader.checks.timeoutSeconds?.(hook) ?? Number(handler.timeout);
  const seconds = timeout > 0 ? Math.min(timeout, PATIENCE_SECONDS) : PATIENCE_SECONDS;
  const known = report.diagnostics.length;
  for (const { sample, delivery } of samples) {
    writeFiles(home.home, delivery.files ?? {});
    writeFiles(home.project, fileOf(sample, home.project));
    const start = simulator.startHook(handler, home, sample, home.user);
    const { program, args } = programOf(start, start.shell);
    const refusals = home.refusals();
    let group = 0;
    const run = await runInGroup(program, args, {
      ...{ cwd: start.cwd, env: start.env, timeout: seconds * 1000, maxOutput: MOST_OUTPUT },
      attend({ pid, stdin }): void {
        group = pid;
        stdin.end(JSON.stringify(delivery.payload));
      },
    }).catch(({ code }) => ({
      exitCode: 127,
      stdout: "",
      stderr: `${program}: ${code}`,
      timedOut: false,
      heldPipes: false,
    }));
    // What it left running may serve the later hooks.
    if (isGroupAlive(group)) home.groups.add(group);
    const ended: Ended = { ...run, exitCode: run.exitCode ?? 128, stderr: home.tidy(run.stderr) };
    if (ended.exitCode !== 0 && home.refusals() > refusals) return reportSkipped(launched, NEEDS_NETWORK, report);
    if (ended.timedOut && handler.async) return;
    if (ended.timedOut) {
      const message = `${subject} gave no answer to a sample event in ${seconds} s, and was stopped.`;
      return report.warning("hook-failed", message, "Make it quicker, or run it in the background.", place);
    }
    if (run.heldPipes && !handler.async) reportHeldPipes(home.hosts, launched, "a child", report);
    const read = (answer: Ended): HookReading => simulator.read(hook.event, answer, handler);
    // Nobody waits for the answer of a hook in the background, and a host may be woken by its exit code.
    if (!handler.async || (ended.exitCode !== 0 && ended.exitCode !== 2))
      judgeAnswer(home, launched, { event, ended, read }, report);
    if (run.heldPipes || report.diagnostics.slice(known).some(({ severity }) => severity !== "note")) return;
  }
}
