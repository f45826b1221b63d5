import { type BoxFile, type BoxName, type JsonObject, warning } from "@hostpack/core";
import { type FoundMarkdown, slug } from "@hostpack/host-kit/read";
import * as z from "zod/mini";
import { rulePaths } from "../parts/rule";
import { type Draft, UNUSED } from "./draft";
import { importerOf, manifestOf } from "./layouts";
import { markdownSource } from "./markdown";

/** Why a rule with this frontmatter would not build, as a clause. */
function faultOf({ body }: FoundMarkdown, frontmatter: JsonObject): string | undefined {
  if (!body.trim()) return "it has no text";
  const isValid = z.safeParse(rulePaths, frontmatter.paths).success;
  return isValid ? undefined : "its patterns are not paths from the project's folder";
}

/** Puts a rule's file into one box as it is. */
export function keepRule(draft: Draft, box: BoxName, file: BoxFile): string {
  const { path, manifest } = importerOf(box).rulePlace?.(file.path) ?? { path: file.path };
  draft.add(`native/${box}/${path}`, file);
  if (manifest) draft.overlay(box, manifestOf(box), manifest);
  return `native/${box}/${path}`;
}

function importRule(draft: Draft, rule: FoundMarkdown, box: BoxName): void {
  const fit = importerOf(box).rule?.(rule);
  if (fit === undefined) return;
  draft.taken.add(rule.file);
  const fault = typeof fit === "string" ? fit : faultOf(rule, fit);
  if (fault && draft.original.projectRules?.includes(rule)) {
    const file = `${UNUSED}/${rule.file}`;
    draft.add(file, draft.tree.file(rule.file) as BoxFile);
    const message = `The rule ${rule.name} is in no box: ${fault}.`;
    draft.diagnostics.push(warning("import-left-out", message, "Correct it, and move it to rules/.", { file }));
    return;
  }
  if (fault || typeof fit === "string") {
    const file = keepRule(draft, box, draft.tree.file(rule.file) as BoxFile);
    const message = `The rule ${rule.name} was kept as it is, for its original layout only: ${fault}.`;
    const fix = "For the other hosts, write it as a skill, or as a file in rules/.";
    const boxes = draft.layouts.filter((other) => other !== box);
    draft.diagnostics.push(warning("import-scoped", message, fix, { file, boxes }));
    return;
  }
  const base = slug(rule.name.replace(/\.mdc$/i, "")).replace(/^(?:con|prn|aux|nul|readme)$/, "$&-rule") || "rule";
  let name = base;
  for (let count = 2; draft.has(`rules/${name}.md`); count++) name = `${base}-${count}`;
  draft.add(`rules/${name}.md`, markdownSource({ ...fit, description: fit.description || undefined }, rule.body));
}

/** A rule that is always on, or on for some paths, becomes a rule in every box. */
export function importRules(draft: Draft): void {
  for (const { layout, rules } of draft.original.readings) for (const rule of rules) importRule(draft, rule, layout);
  for (const rule of draft.original.projectRules ?? []) importRule(draft, rule, draft.homes[0]);
}
