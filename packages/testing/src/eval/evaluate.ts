import { resolve } from "node:path";
import type { BuildPlan } from "@hostpack/compiler";
import { incompleteAdapter } from "@hostpack/compiler";
import { type Diagnostic, DiagnosticError, error, type HostName } from "@hostpack/core";
import { requireBinary } from "../host/binaries";
import type { DrivenHost } from "../host/driven-host";
import { drivenHost } from "../host/driven-host";
import { HostRunError } from "../host/errors";
import { openSandbox } from "../host/sandbox";
import type { InstallOptions } from "../host/types";
import { writeTemporarily } from "../plugin/build";
import { collectCases } from "./cases";
import { type EvalCase, type PromptResult, score, type Verdict } from "./score";
import { runTrial, type Trial, type TrialSetup } from "./trial";

export interface EvalOptions extends Omit<TrialSetup, "installs" | "host" | "detection"> {
  host: HostName;
  skills?: readonly string[];
  /** Marketplace folders of one plugin each, whose skills compete with the author's. */
  alongside?: readonly string[];
  runs: number;
  threshold: number;
  jobs: number;
  onProgress?(progress: { done: number; total: number; last?: EvalCase & { trial: Trial } }): void;
}

export interface EvalResult {
  /** True only for the verdict `pass`. */
  ok: boolean;
  verdict: Verdict;
  host: HostName;
  model: string;
  threshold: number;
  prompts: PromptResult[];
  diagnostics: Diagnostic[];
}

/** A missing host or a refused install would spoil every run alike, so it is said once, before any costs money. */
async function requireInstallable(host: DrivenHost, installs: readonly InstallOptions[]): Promise<void> {
  try {
    requireBinary(host);
    const sandbox = await openSandbox(host, {}, true);
    try {
      for (const install of installs) await sandbox.install(install);
    } finally {
      await sandbox.dispose();
    }
  } catch (thrown) {
    if (!(thrown instanceof HostRunError)) throw thrown;
    throw new DiagnosticError(
      error("eval-host-failed", thrown.message, "No prompt was sent. Fix that, and run again."),
    );
  }
}

async function runAll(cases: readonly EvalCase[], setup: TrialSetup, options: EvalOptions): Promise<Trial[][]> {
  const trials = cases.map((): Trial[] => []);
  const queue = Array.from({ length: options.runs }, () => [...cases.entries()]).flat();
  const total = queue.length;
  let done = 0;
  let lasting: Trial | undefined;
  options.onProgress?.({ done, total });
  const work = async (): Promise<void> => {
    for (let next = queue.shift(); next; next = queue.shift()) {
      const [index, evalCase] = next;
      if (lasting) {
        trials[index]?.push(lasting);
        continue;
      }
      const trial = await runTrial(setup, evalCase);
      if (!trial.observed && trial.isLasting) lasting = trial;
      trials[index]?.push(trial);
      options.onProgress?.({ done: ++done, total, last: { ...evalCase, trial } });
    }
  };
  await Promise.all(Array.from({ length: Math.min(options.jobs, total) }, work));
  return trials;
}

function findings(prompts: readonly PromptResult[]): Diagnostic[] {
  const failures = prompts
    .filter(({ verdict }) => verdict === "fail")
    .map(({ skill, prompt, shouldFire, fired, observed, file }) =>
      error(
        "eval-below-threshold",
        `The skill ${skill} should ${shouldFire ? "" : "not "}fire on ${JSON.stringify(prompt)}, and fired in ${fired} of ${observed} runs.`,
        shouldFire
          ? "Put the words that users say into its name and description."
          : "Narrow its name and description, or say there when not to use it.",
        { file },
      ),
    );
  const reasons = prompts.flatMap(({ verdict, unobserved }) => (verdict === "inconclusive" ? unobserved : []));
  const fix = "Fix the cause and run again. A run in which the model's choice was not observed never counts as a pass.";
  return [...failures, ...[...new Set(reasons)].map((reason) => error("eval-inconclusive", reason, fix))];
}

/** Puts each skill's prompts to a real host and the author's model, and scores which skill took them. */
export async function evaluate(options: EvalOptions, plan: BuildPlan): Promise<EvalResult> {
  const { host, access, threshold } = options;

  const errors = plan.diagnostics.filter(({ severity }) => severity === "error");
  if (errors.length) throw new DiagnosticError(...errors);
  const { adapter, box } = plan.hosts.host(host);
  const { driver, skillDetection: detection } = (await adapter.testing?.()) ?? {};
  if (!driver || !detection)
    throw new DiagnosticError(
      incompleteAdapter(plan.hosts.host(host), driver ? "skill detection" : "driver", "eval cannot run in it"),
    );
  const driven = await drivenHost(host, plan.dir);
  const { cases, notes } = collectCases(plan, host, options.skills);
  const dist = writeTemporarily(plan);
  const own = plan.plugins.filter(({ boxes }) => boxes.some(({ name }) => name === box));
  const installs = [
    ...(options.alongside ?? []).map((folder) => ({ dist: resolve(folder) })),
    ...own.map(({ plugin }) => ({ dist, plugin: plugin.name })),
  ];
  await requireInstallable(driven, installs);
  const trials = await runAll(cases, { ...options, host: driven, detection, installs }, options);
  const prompts = cases.map((evalCase, index) => score(evalCase, trials[index] ?? [], threshold));
  const verdict =
    (["fail", "inconclusive"] as const).find((bad) => prompts.some((each) => each.verdict === bad)) ?? "pass";
  const diagnostics = [...findings(prompts), ...notes];
  return { ok: verdict === "pass", verdict, host, model: access.model, threshold, prompts, diagnostics };
}
