import fs from "node:fs";
import path from "node:path";
import { type Diagnostic, error, warning } from "@hostpack/core";
import type { Host, ProjectSettings, TeamTarget } from "@hostpack/host-kit";
import { jsonTree } from "@hostpack/text";
import { runGit } from "../git/repository";
import type { SettingsFile } from "./settings-file";

export function fileOf(root: string, { files }: ProjectSettings): string {
  return files.find((file) => fs.existsSync(path.join(root, file))) ?? files[0];
}

/** Adds each plugin whole or not at all, and returns those that the settings now have. */
export function addPlugins(
  file: SettingsFile,
  { title, onePluginPerSource }: Host,
  { entries }: ProjectSettings,
  targets: readonly TeamTarget[],
  diagnostics: Diagnostic[],
): TeamTarget[] {
  const where = { file: file.file };
  const obstacleTo = (target: TeamTarget): string | undefined =>
    entries(target)
      .map((entry) => file.obstacle(entry))
      .find(Boolean);
  const added: TeamTarget[] = [];
  const refused = new Map<string, string[]>();
  for (const target of targets) {
    const obstacle = obstacleTo(target);
    if (obstacle) refused.set(obstacle, [...(refused.get(obstacle) ?? []), target.plugin]);
    else {
      for (const entry of entries(target)) file.add(entry);
      added.push(target);
    }
  }
  for (const [obstacle, plugins] of refused) {
    const left = `${plugins.join(", ")} ${plugins.length > 1 ? "were" : "was"} not added`;
    const limit = `${title} keeps one plugin from each repository`;
    const cause = `${obstacle}${onePluginPerSource ? `, and ${limit}` : ""}`;
    diagnostics.push(
      onePluginPerSource && added[0]
        ? warning("settings-conflict", `${limit}, so ${left}.`, "Choose which with --remove and --plugin.", where)
        : error("settings-conflict", `${cause}, so ${left}.`, "Take that entry out, and run this again.", where),
    );
  }
  return added;
}

export function removePlugins(file: SettingsFile, { entries }: ProjectSettings, targets: readonly TeamTarget[]): void {
  // A marketplace goes only with a plugin of ours, so one that was there alone stays.
  for (const target of targets.toReversed())
    for (const entry of entries(target).reverse()) if (!file.remove(entry)) break;
}

/** Why the settings would not reach the team, or not be read. */
export async function checkEffect(
  root: string,
  { file, text, hasMark }: SettingsFile,
  { title }: Host,
  { rejects = [] }: ProjectSettings,
): Promise<Diagnostic[]> {
  const faults: Parameters<typeof jsonTree>[1] = [];
  jsonTree(text, faults);
  const diagnostics = rejects
    .filter((what) => (what === "a byte-order mark" ? hasMark : faults.length))
    .map((what) => {
      const message = `The file has ${what}, with which ${title} reads none of its settings.`;
      return warning("settings-ineffective", message, `Save it without ${what}.`, { file });
    });
  if (!(await runGit(root, ["check-ignore", "--quiet", "--", file])).ok) return diagnostics;
  const fix = `Add it with: git add --force ${file}`;
  return [
    ...diagnostics,
    warning("settings-ineffective", "Git ignores this file, so no clone gets it.", fix, { file }),
  ];
}
