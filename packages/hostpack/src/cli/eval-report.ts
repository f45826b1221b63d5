import { titleOf } from "@hostpack/compiler";
import type { EvalOptions, EvalResult, PromptResult, Verdict } from "@hostpack/testing/eval";
import { counted, printable, printDiagnostics, styled } from "./output";

const COLOURS = { pass: "green", fail: "red", inconclusive: "yellow" } as const;
const HEADLINES: Record<Verdict, string> = { pass: "Passed", fail: "Failed", inconclusive: "Inconclusive" };

function quoted(prompt: string): string {
  const letters = [...prompt];
  return `"${printable(letters.length > 60 ? `${letters.slice(0, 59).join("")}…` : prompt)}"`;
}

/** One line a run, on stderr, so that it reads the same in a terminal and in a CI log. */
export const showProgress: NonNullable<EvalOptions["onProgress"]> = ({ done, total, last }) => {
  if (!last) return console.error(`${counted(total, "run")} to do.`);
  const { trial, prompt } = last;
  const outcome = trial.observed ? printable(trial.skills.join(", ")) || "no skill" : "nothing observed";
  console.error(styled("dim", `[${done}/${total}] ${quoted(prompt)}: ${outcome}`, process.stderr));
};

function row({ verdict, rate, shouldFire, prompt, takenBy, runs, observed }: PromptResult): string {
  const takers = takenBy.map(({ skill, runs }) => `${printable(skill ?? "no skill")} ${runs}`);
  if (observed < runs) takers.push(`nothing observed ${runs - observed}`);
  return [
    styled(COLOURS[verdict], verdict.padEnd(12)),
    (observed ? `${Math.floor(rate * 100 + 1e-9)}%` : "-").padStart(4),
    (shouldFire ? "should fire" : "should not").padEnd(11),
    quoted(prompt),
    styled("dim", `(${takers.join(", ")})`),
  ].join("  ");
}

export function printEvalResult({ verdict, host, model, threshold, prompts, diagnostics }: EvalResult): void {
  let heading = "";
  for (const result of prompts) {
    const name = `${result.plugin}:${result.skill}`;
    if (name !== heading) console.log(`\n${styled("bold", printable(name))}`);
    heading = name;
    console.log(`  ${row(result)}`);
  }
  console.log();
  printDiagnostics(diagnostics);
  const passed = prompts.filter((result) => result.verdict === "pass").length;
  console.log(
    `${styled(COLOURS[verdict], HEADLINES[verdict])}: ${passed} of ${counted(prompts.length, "prompt")} reached ` +
      `${Number((threshold * 100).toFixed(2))}% in ${titleOf(host)} with ${printable(model)}.`,
  );
}
