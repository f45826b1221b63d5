import type { Trial, TrialSubject } from "./trial";

export type Verdict = "pass" | "fail" | "inconclusive";

export interface EvalCase extends TrialSubject {
  shouldFire: boolean;
  /** The skill's source, relative to the folder that the command was given. */
  file: string;
}

export interface PromptResult extends EvalCase {
  verdict: Verdict;
  runs: number;
  /** The runs in which the model's choice was seen. */
  observed: number;
  fired: number;
  /** The share of all runs that were seen to go as they should. */
  rate: number;
  /** How often each skill was the first that the model asked for. `null` stands for none. */
  takenBy: { skill: string | null; runs: number }[];
  /** Why the other runs showed nothing. */
  unobserved: string[];
}

/** A run that showed nothing might have gone either way: a verdict stands only if it would hold in both cases. */
export function score(evalCase: EvalCase, trials: readonly Trial[], threshold: number): PromptResult {
  const seen = trials.filter((trial) => trial.observed);
  const right = seen.filter(({ fired }) => fired === evalCase.shouldFire).length;
  const runs = trials.length;
  const best = (right + runs - seen.length) / runs;
  const takers = seen.map(({ skills }) => skills[0] ?? null);
  return {
    ...evalCase,
    verdict: right > 0 && right / runs >= threshold ? "pass" : best < threshold ? "fail" : "inconclusive",
    runs,
    observed: seen.length,
    fired: seen.filter(({ fired }) => fired).length,
    rate: right / runs,
    takenBy: [...new Set(takers)]
      .map((skill) => ({ skill, runs: takers.filter((taker) => taker === skill).length }))
      .sort((a, b) => b.runs - a.runs),
    unobserved: [...new Set(trials.flatMap((trial) => (trial.observed ? [] : [trial.reason])))],
  };
}
