import { type ChildProcess, spawn } from "node:child_process";
import fs from "node:fs";
import os from "node:os";
import path from "node:path";
import { LIMITS } from "@hostpack/core";
import pLimit from "p-limit";
import { HARMLESS_MODULE } from "../bundle/bundle-programs";
import type { Bundle } from "../bundle/shared-run";
import { shipped } from "../bundle/shipped";
import type { Job } from "./evaluator/protocol";

type Request = Pick<Job, "dir" | "modules" | "boxes">;
type Outcome = { reports: string; timedOut: boolean };

interface Evaluator {
  child: ChildProcess;
  exited: Promise<unknown>;
}

/** Bounds the memory that a marketplace's processes take together. */
const inTurn = pLimit(Math.min(os.availableParallelism(), 8));
/** Starting Node costs more than most plugins' modules do, so a process that they left unchanged serves a waiting one. */
const idle: Evaluator[] = [];

/** Such modules may export what they read from a file that no import names. */
export function mayReadFiles({ metafile }: Bundle): boolean {
  return Object.values(metafile.outputs).some(({ imports }) =>
    imports.some((each) => !HARMLESS_MODULE.test(each.path)),
  );
}

async function startEvaluator(folder: string): Promise<Evaluator> {
  const file = path.join(folder, "evaluator.cjs");
  fs.writeFileSync(file, await shipped("evaluator"));
  // It has none of our output, so a process that it leaves behind cannot keep our caller waiting.
  const child = spawn(process.execPath, [file], { stdio: ["ignore", "ignore", "ignore", "ipc"] });
  return { child, exited: new Promise((resolve) => child.on("exit", resolve).on("error", resolve)) };
}

async function run(request: Request, bundling: Promise<Bundle | undefined>): Promise<Outcome | undefined> {
  const folder = fs.mkdtempSync(path.join(os.tmpdir(), "hostpack-"));
  // Started while the bundler works.
  const evaluator = idle.pop() ?? (await startEvaluator(folder));
  const { child, exited } = evaluator;
  try {
    const bundle = await bundling;
    if (!bundle) return undefined;
    const job: Job = {
      ...request,
      bundle: path.join(folder, "modules.mjs"),
      reports: path.join(folder, "reports"),
      mayServeAnother: inTurn.pendingCount > 0 && !mayReadFiles(bundle),
    };
    fs.writeFileSync(job.reports, "");
    fs.writeFileSync(job.bundle, bundle.outputFiles.find((output) => output.path.endsWith(".out"))?.contents ?? "");
    child.send(job);
    const timer = setTimeout(() => child.kill("SIGKILL"), LIMITS.evaluationSeconds * 1000);
    const end = await Promise.race([exited, new Promise((resolve) => child.once("message", resolve))]);
    clearTimeout(timer);
    const outcome = { reports: fs.readFileSync(job.reports, "utf8"), timedOut: child.killed };
    if (end === "ready" && inTurn.pendingCount > idle.length) idle.push(evaluator);
    return outcome;
  } finally {
    if (!idle.includes(evaluator)) child.kill("SIGKILL");
    fs.rmSync(folder, { recursive: true, force: true, maxRetries: 3 });
  }
}

/** Runs the author's modules in another process, which a timer, a loop or an exit cannot take the build down with. */
export function runModules(request: Request, bundling: Promise<Bundle | undefined>): Promise<Outcome | undefined> {
  return inTurn(run, request, bundling);
}
