import { posix } from "node:path";
import type { BuildPlan } from "@hostpack/compiler";
import { type Diagnostic, DiagnosticError, error, type HostName, note } from "@hostpack/core";
import { didYouMean } from "@hostpack/text";
import type { EvalCase } from "./score";

const HOW = "evals: { shouldFire: [...], shouldNotFire: [...] }";

/** The prompts of the skills that are in the host's box. `only` holds `skill` or `plugin:skill`. */
export function collectCases(
  plan: BuildPlan,
  host: HostName,
  only: readonly string[] | undefined,
): { cases: EvalCase[]; notes: Diagnostic[] } {
  const { box, title } = plan.hosts.host(host);
  const skills = plan.plugins.flatMap(({ plugin, folder, boxes }) =>
    plugin.skills.map(({ name, file, evals }) => ({
      subject: { plugin: plugin.name, skill: name, file: posix.join(folder, file) },
      names: [name, `${plugin.name}:${name}`],
      evals,
      isInBox: boxes.some((each) => each.name === box && each.plugin.skills.some((skill) => skill.name === name)),
    })),
  );
  const known = skills.flatMap(({ names }) => names);
  const unknown = only?.find((name) => !known.includes(name));
  if (unknown) {
    const fix = didYouMean(unknown, known) ?? "Give --skill the name of a folder in skills/.";
    throw new DiagnosticError(error("eval-no-prompts", `There is no skill "${unknown}".`, fix));
  }
  const cases: EvalCase[] = [];
  const notes: Diagnostic[] = [];
  for (const { subject, names, evals, isInBox } of skills) {
    if (only && !names.some((name) => only.includes(name))) continue;
    const prompts = [
      ...(evals?.shouldFire ?? []).map((prompt) => ({ ...subject, prompt, shouldFire: true })),
      ...(evals?.shouldNotFire ?? []).map((prompt) => ({ ...subject, prompt, shouldFire: false })),
    ];
    const [why, fix] = isInBox
      ? ["lists no prompts", `Add ${HOW}.`]
      : [`is not built for ${title}`, "Use another --host."];
    if (isInBox && prompts.length) cases.push(...prompts);
    else notes.push(note("eval-skipped", `The skill ${subject.skill} ${why}.`, fix, { file: subject.file }));
  }
  if (cases.length) return { cases, notes };
  throw new DiagnosticError(
    error("eval-no-prompts", `There is no prompt to try in ${title}.`, `Give a skill ${HOW}.`),
    ...notes,
  );
}
