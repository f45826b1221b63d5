import fs from "node:fs";
import path from "node:path";
import { compareText, type Diagnostic, error, type Location, warning } from "@hostpack/core";
import { didYouMean } from "@hostpack/text";
import { mainFile } from "../parts/part-kind";
import type { Discovery } from "../source/discover";
import { missingSubmodule } from "../source/gate";
import { readGitModes, SUBMODULE_MODE } from "../source/git-state";
import { CONFIG_FILES, isInside } from "../source/paths";

const [CONFIG] = CONFIG_FILES;

function normalized(pattern: string): string {
  return path.posix.normalize(pattern.replaceAll("\\", "/")).replace(/\/$/, "");
}

/** A matched folder may be shared code, but one with skills or a misspelt config was meant to be a plugin. */
function checkPassedOver(dir: string, folder: string): Diagnostic[] {
  const names = fs.readdirSync(path.join(dir, folder));
  if (!names.length && readGitModes(dir).get(path.join(dir, folder)) === SUBMODULE_MODE)
    return [missingSubmodule(folder)];
  const nearMiss = names.find((name) => didYouMean(name, CONFIG_FILES));
  if (!nearMiss && !names.includes("skills")) return [];
  const fix = nearMiss ? `Rename ${nearMiss} to ${CONFIG}.` : `Add one, or add "!${folder}" to plugins.`;
  return [warning("file-ignored", `${folder} has no ${CONFIG}, and was left out.`, fix, { file: folder })];
}

/** The folders of a marketplace's plugins, relative to its root and in a fixed order. */
export async function findPluginFolders(
  dir: string,
  patterns: readonly string[],
  where: Location,
  diagnostics: Diagnostic[],
): Promise<string[]> {
  const { glob } = await import("tinyglobby");
  const wanted = patterns.filter((each) => !each.startsWith("!"));
  const excluded = patterns.filter((each) => each.startsWith("!")).map((each) => `${normalized(each.slice(1))}/**`);
  const options = { cwd: dir, ignore: ["**/node_modules/**", ...excluded], expandDirectories: false };
  const refuse = (message: string, fix: string): number =>
    diagnostics.push(error("workspace-empty", message, fix, where));
  if (!wanted.length)
    refuse(
      "Every pattern in plugins starts with !, so none selects a plugin.",
      'Add a pattern that selects folders, such as "plugins/*".',
    );

  const folders = new Set<string>();
  for (const given of wanted) {
    const pattern = normalized(given);
    if (!isInside(dir, path.resolve(dir, pattern))) {
      refuse(`The pattern "${given}" leads out of the marketplace's folder.`, "Move the plugins inside it.");
      continue;
    }
    const configs = await glob(
      CONFIG_FILES.map((name) => `${pattern}/${name}`),
      options,
    );
    const found = configs.map((file) => path.posix.dirname(file)).filter((folder) => folder !== ".");
    for (const folder of found) folders.add(folder);
    if (!found.length)
      refuse(`The pattern "${given}" matches no folder with a ${CONFIG}.`, "Correct it, or add a plugin there.");
    // These match every folder of every plugin, and the output's too.
    if (pattern.includes("**")) continue;
    const matched = (await glob(pattern, { ...options, onlyDirectories: true })).map(normalized);
    for (const folder of matched.filter((each) => each !== "." && !found.includes(each)))
      diagnostics.push(...checkPassedOver(dir, folder));
  }
  return [...folders].sort(compareText);
}

/** A repository's root often has a `tools/` or `bin/` of its own, so code there is a misplaced part only if it defines one. */
export function partsAtRoot({ parts }: Discovery, definitions: ReadonlyMap<string, unknown>): Diagnostic[] {
  return parts
    .filter(({ kind, code = "" }) => ["skill", "agent", "command", Object(definitions.get(code)).kind].includes(kind))
    .map((part) => {
      const message = `The ${part.kind} ${part.name} is at the marketplace's root, and so in no plugin.`;
      return warning("file-ignored", message, "Move it into a plugin, or to a folder of another name.", {
        file: mainFile(part),
      });
    });
}
