import fs from "node:fs";
import path from "node:path";
import {
  type BoxFile,
  type BoxName,
  type Diagnostic,
  DiagnosticError,
  error,
  type HostName,
  hasErrors,
  mergeDiagnostics,
  warning,
} from "@hostpack/core";
import type { HostView } from "@hostpack/host-kit/read";
import { FOUND_KINDS } from "@hostpack/host-kit/read";
import { BUILT_IN_HOSTS } from "../hosts";
import { findConfig, inFolder } from "../load/load-workspace";
import { realFolder } from "../open/read-folder";
import { type BuildPlan, type PlannedPlugin, planBuild } from "../plan/plan-build";
import { withProgress } from "../progress";
import { compareWithBox } from "./compare";
import { convertPlugin } from "./convert";
import { CONFIG_FILE, type Original } from "./draft";
import { type Candidate, findPlugins } from "./find-plugins";
import { importerOf } from "./layouts";
import { buildableName } from "./manifest";
import { readOriginal } from "./original";
import { repair } from "./repair";
import { definitionModule } from "./typescript";
import { checkTarget, recordExecBits, writeProject } from "./write-project";

/** How many parts of each kind a host loads. Kinds that it has none of are absent. */
export type PartCounts = Partial<Record<(typeof FOUND_KINDS)[number], number>>;

export interface ImportedPlugin {
  name: string;
  /** Its folder in the original. */
  from: string;
  /** Its folder in the new project; empty for a plugin on its own. */
  folder: string;
  /** The layouts that the original has, the main one first. */
  layouts: BoxName[];
  /** False when no catalogue offered it, so that the new marketplace does not either. */
  listed: boolean;
  original: PartCounts;
  boxes: { name: BoxName; parts: PartCounts }[];
}

export interface ImportResult {
  /** False when a plugin was refused, or the new project does not build. */
  ok: boolean;
  dir: string;
  name: string;
  isMarketplace: boolean;
  plugins: ImportedPlugin[];
  /** The folders of the plugins that could not be read, from the original's. */
  refused: string[];
  /** The import's own findings and the first build's. */
  diagnostics: Diagnostic[];
}

export interface ImportOptions {
  from: string;
  to: string;
  /** The hosts to build for. Default: the default ones, and those of the original. */
  hosts?: readonly HostName[];
  /** Writes the rest of a project around the parts. `members` holds a workspace's plugin folders. */
  addShell?(project: { dir: string; name: string; members?: string[]; files: readonly BoxFile[] }): unknown;
}

interface Converted extends Omit<ImportedPlugin, "original" | "boxes"> {
  source: Original;
  built: readonly BoxName[];
  files: BoxFile[];
  diagnostics: Diagnostic[];
}

function countParts(reading: HostView | undefined): PartCounts {
  return Object.fromEntries(
    FOUND_KINDS.flatMap((kind) => (reading?.[kind].length ? [[kind, reading[kind].length]] : [])),
  );
}

function convert(
  candidate: Candidate,
  isMember: boolean,
  taken: readonly Converted[],
  asked?: readonly BoxName[],
): Converted {
  const found: Diagnostic[] = [];
  const source = readOriginal(candidate.read(found), candidate.entries, found);
  const isFree = (name: string): boolean => !taken.some((other) => other.name === name);
  const names = [source.readings[0].name, candidate.label].map((name) => buildableName(name, ""));
  let name = names.find((each) => each && isFree(each));
  for (let count = 1; !name; count++)
    name = [`${names[0]?.slice(0, 58).replace(/\W$/, "") || "plugin"}-${count}`].find(isFree);
  const folder = isMember ? `plugins/${name}` : "";
  const { files, diagnostics, boxes: built } = convertPlugin(source, name, asked);
  return {
    ...{ name, from: candidate.folder, folder, listed: candidate.isListed, source, built },
    layouts: [...new Set(source.readings.map(({ layout }) => layout))],
    files: files.map((file) => ({ ...file, path: path.posix.join(folder, file.path) })),
    diagnostics: inFolder(folder, [...found, ...diagnostics]),
  };
}

/**
 * Reads the planned boxes back as their hosts would, and compares those in the original's layouts with the original.
 */
function review(converted: Converted, planned: PlannedPlugin | undefined, diagnostics: Diagnostic[]): ImportedPlugin {
  const { name, from, folder, layouts, listed, source } = converted;
  const boxes = (planned?.boxes ?? []).map(({ name: box, files }) => {
    for (const fault of layouts.includes(box) ? compareWithBox(source, box, { name, files }) : []) {
      const fix = `Compare it with the original; native/${box}/ takes any file as it is.`;
      const where = { file: folder || undefined, boxes: [box] };
      diagnostics.push(warning("import-differs", `In the built box ${fault}.`, fix, where));
    }
    return { name: box, parts: countParts(importerOf(box).read({ name, files })[0]) };
  });
  return { name, from, folder, layouts, listed, original: countParts(source.readings[0]), boxes };
}

/** Plans the build of `folder`, after setting aside each file that it would fail on. */
async function planRepaired(dir: string, folder: string, converted: readonly Converted[]): Promise<BuildPlan> {
  for (;;) {
    const plan = await planBuild({ dir: path.join(dir, folder) });
    const errors = inFolder(folder, plan.diagnostics).filter(({ severity }) => severity === "error");
    const repaired = converted.filter((plugin) => {
      const prefix = plugin.folder && `${plugin.folder}/`;
      const own = errors.flatMap(({ file, ...each }) =>
        file?.startsWith(prefix) ? [{ ...each, file: file.slice(prefix.length) }] : [],
      );
      const written = {
        dir: path.join(dir, plugin.folder),
        home: plugin.source.readings[0].layout,
        boxes: plugin.built,
      };
      const warnings = repair(written, own);
      plugin.diagnostics.push(...inFolder(plugin.folder, warnings));
      return warnings.length > 0;
    });
    if (!repaired.length) return plan;
  }
}

function requireOriginal(given: string): string {
  const isSkillFile = /^skill\.md$/i.test(path.basename(given)) && fs.existsSync(given);
  const dir = realFolder(isSkillFile ? path.dirname(given) : given);
  if (!findConfig(dir)) return dir;
  throw new DiagnosticError(
    error("import-refused", `${given} is a hostpack project already.`, "Build it with: hostpack build"),
  );
}

/**
 * Turns a plugin, a marketplace or bare skills into a source tree at `to`, and plans its first build. It runs none of
 * the original's code. Throws a `DiagnosticError`, with nothing written, when there is nothing to import.
 */
export async function importPlugins({ from, to, hosts, addShell }: ImportOptions): Promise<ImportResult> {
  const [original, dir] = [requireOriginal(from), path.resolve(to)];
  checkTarget(original, dir);
  const { candidates, marketplace, diagnostics } = findPlugins(original);
  const asked = hosts?.map((host) => BUILT_IN_HOSTS.host(host).box);
  const [converted, refused]: [Converted[], string[]] = [[], []];
  for (const candidate of withProgress("Importing plugins", candidates)) {
    try {
      converted.push(convert(candidate, marketplace !== undefined, converted, asked));
    } catch (thrown) {
      if (!(thrown instanceof DiagnosticError) || !marketplace) throw thrown;
      refused.push(candidate.folder);
      const { folder, label } = candidate;
      for (const { file = "", message, ...problem } of thrown.diagnostics) {
        const place = file.startsWith(`${folder}/`) ? file : path.posix.join(folder, file);
        diagnostics.push({ ...problem, file: place, message: `The plugin ${label} was not imported. ${message}` });
      }
    }
  }
  if (!converted.some(({ listed }) => listed)) {
    const nothing = error(
      "not-a-plugin",
      `${from} holds no plugin that can be imported.`,
      "Give the path of a plugin's folder.",
    );
    throw new DiagnosticError(nothing, ...diagnostics);
  }

  const files = converted.flatMap((plugin) => plugin.files);
  const name = marketplace ? buildableName(marketplace.name, "marketplace") : (converted[0] as Converted).name;
  const excluded = converted.filter(({ listed }) => !listed);
  if (marketplace) {
    const { owner, description } = marketplace;
    const plugins = ["plugins/*", ...excluded.map(({ folder }) => `!${folder}`)];
    const config = definitionModule("defineMarketplace", { name, owner, description, plugins });
    files.push(...marketplace.files, { path: CONFIG_FILE, data: Buffer.from(config), executable: false });
  }
  const members = marketplace && converted.map(({ folder }) => folder);
  const finish = await writeProject(dir, files, (staging) => addShell?.({ dir: staging, name, members, files }));
  diagnostics.push(...recordExecBits(dir, files));

  const plans: [string, BuildPlan][] = [];
  for (const folder of ["", ...excluded.map((plugin) => plugin.folder)]) {
    plans.push([folder, await planRepaired(dir, folder, converted)]);
  }
  diagnostics.push(...converted.flatMap((plugin) => plugin.diagnostics));
  diagnostics.push(...plans.flatMap(([folder, plan]) => inFolder(folder, plan.diagnostics)));
  const planned = plans.flatMap(([, plan]) => plan.plugins);
  const plugins = converted.map((each) =>
    review(
      each,
      planned.find(({ plugin }) => plugin.name === each.name),
      diagnostics,
    ),
  );
  finish();
  const isMarketplace = marketplace !== undefined;
  return {
    ok: !hasErrors(diagnostics),
    dir,
    name,
    isMarketplace,
    plugins,
    refused,
    diagnostics: mergeDiagnostics(diagnostics),
  };
}
