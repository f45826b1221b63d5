import path from "node:path";
import { parentPort, workerData } from "node:worker_threads";
import type { HookReply, RunnerRequest, RunnerResponse } from "@hostpack/core";
import { readStdin, writeAll } from "../process/sync-io";
import { type Job, type Progress, serveJobs } from "./thread";
import { attempt, warmThread } from "./threads";

// The process in which a plugin's hooks run, for a host that would otherwise run them in its own.

/** Runs a job to its end. A hook that stops the thread fails alone, and those that had not answered run again. */
async function complete(file: string, job: Job): Promise<Progress & { reply: HookReply }> {
  const { outcomes, running, reply, crash } = await attempt(file, job);
  if (reply) return { outcomes, running, reply };
  const suspects = Object.keys(running).filter((hook) => !Object.hasOwn(job.broken, hook));
  const [first, second] = suspects;
  if (!first) throw new Error(crash ?? "its code did not start in time");
  const rest = { ...job, settled: outcomes };
  if (!second) {
    const cause = crash ?? `it took more than ${running[first]} s`;
    return complete(file, { ...rest, broken: { ...job.broken, [first]: cause } });
  }
  // Several were under way, and only a thread for each shows which is at fault.
  const trials = suspects.map(async (trial) => [trial, (await complete(file, { ...rest, trial })).outcomes[trial]]);
  return complete(file, { ...job, settled: { ...outcomes, ...Object.fromEntries(await Promise.all(trials)) } });
}

async function answer(file: string, input: string): Promise<HookReply> {
  return (await complete(file, { input, settled: {}, broken: {} })).reply;
}

function serveHost(root: string, project: string): void {
  // An exit would wait for a thread that is stuck.
  process.on("disconnect", () => process.kill(process.pid, "SIGKILL"));
  process.chdir(project);
  const respond = (response: RunnerResponse): unknown => process.send?.(response);
  process.on("message", ({ id, file, input }: RunnerRequest) => {
    if (input === undefined) warmThread(path.join(root, file));
    else {
      answer(path.join(root, file), input).then(
        ({ stdout }) => respond({ id, answer: stdout }),
        ({ message }: Error) => respond({ id, failure: message }),
      );
    }
  });
}

/** For the test kit, and for a try by hand: the payload comes on stdin, and the answer goes to stdout. */
async function answerOnce(file: string): Promise<void> {
  const { stdout, stderr } = await answer(file, readStdin());
  writeAll(1, stdout);
  writeAll(2, stderr);
  process.exit(0);
}

/** The argument is the project's folder when a host started it, and otherwise a bundle. */
export function startRunner(root: string): void {
  const [argument = "."] = process.argv.slice(2);
  if (parentPort) serveJobs(parentPort, workerData);
  else if (process.send) serveHost(root, argument);
  else void answerOnce(path.resolve(root, argument));
}
