import fs from "node:fs";
import path from "node:path";
import {
  CONFIG_FILES,
  DEFAULT_HOSTS,
  discoverParts,
  findWorkspaceRoot,
  loadWorkspace,
  mainFile,
  SourceTree,
} from "@hostpack/compiler";
import { DiagnosticError, EVENT_RESULTS, type EventName, error, type HostName, isObject } from "@hostpack/core";
import { readJson } from "@hostpack/text";
import { templateFiles } from "./create";
import { exists, inFolder, writeNewFiles } from "./files";
import type { PackageManager } from "./package-manager";
import { memberFiles } from "./project-files";
import { renderFolder } from "./render";
import { type PART_KINDS, TEMPLATES, type TemplateName } from "./templates";

export type AddableKind = (typeof PART_KINDS)[number];

export interface Added {
  dir: string;
  /** Relative to `dir`. */
  files: string[];
  /** What the author still has to do. */
  next?: string;
}

interface Project {
  dir: string;
  /** The config's text. It is never run, so `add` works while the project is broken or not installed. */
  config: string;
  isMarketplace: boolean;
}

/** The projects that hold `start`, the nearest first. */
function projectsAround(start: string): Project[] {
  const dir = path.resolve(start);
  const above = dir === path.dirname(dir) ? [] : projectsAround(path.dirname(dir));
  const file = CONFIG_FILES.map((name) => path.join(dir, name)).find((each) => fs.existsSync(each));
  if (!file) return above;
  const config = fs.readFileSync(file, "utf8");
  return [{ dir, config, isMarketplace: /^(?!\s*(\/\/|\/?\*)).*\bdefineMarketplace\s*\(/m.test(config) }, ...above];
}

function wrongFolder(message: string, fix: string): DiagnosticError {
  return new DiagnosticError(error("scaffold-wrong-folder", message, fix));
}

function taken(kind: string, name: string, file: string): DiagnosticError {
  const message = `The ${kind} "${name}" would clash with ${file}, which was left alone.`;
  return new DiagnosticError(error("scaffold-exists", message, "Choose another name.", { file }));
}

function readManifest(dir: string): Record<string, unknown> {
  const file = path.join(dir, "package.json");
  const manifest = fs.existsSync(file) ? readJson(fs.readFileSync(file), "package.json") : {};
  return isObject(manifest) ? manifest : {};
}

function hasZod(dir: string): boolean {
  const { dependencies, devDependencies } = readManifest(dir);
  return [dependencies, devDependencies].some((each) => isObject(each) && "zod" in each);
}

/** Writes one part into the plugin that holds `start`. */
export async function addPart(
  start: string,
  kind: AddableKind,
  name: string,
  { description, event = "PreToolUse" }: { description?: string; event?: EventName } = {},
): Promise<Added> {
  const projects = projectsAround(start);
  const [project] = projects;
  if (!project)
    throw wrongFolder(
      `There is no ${CONFIG_FILES[0]} here or above.`,
      "Go to a plugin's folder, or run hostpack init.",
    );
  if (project.isMarketplace)
    throw wrongFolder(`Every ${kind} belongs to a plugin, and this is a marketplace.`, "Go to a plugin's folder.");
  const dir = fs.realpathSync(project.dir);

  // Some hosts cannot tell these spellings apart.
  const plain = (text: string): string => text.toLowerCase().replace(/[_./]/g, "-");
  const { parts } = discoverParts(new SourceTree(dir, findWorkspaceRoot(dir)));
  const twin = parts.find((part) => part.kind === kind && plain(part.name) === plain(name));
  if (twin) throw taken(kind, name, mainFile(twin));

  const words = name.replace(/[-_]/g, " ");
  const values = {
    name,
    description:
      description ?? (kind === "skill" || kind === "agent" ? `Use when the user asks for ${words}.` : `Runs ${words}.`),
    event,
    hasTool: /ToolUse|Permission/.test(event),
    results: EVENT_RESULTS[event].join(", "),
  };
  const files = await renderFolder(`_parts/${kind}`, values);
  // A new skill.ts would hide the skills that are grouped in a folder of that name.
  const place = kind === "skill" ? `skills/${name}` : (files[0]?.path as string);
  const hidden = parts.find(({ folder }) => folder?.startsWith(`${place}/`));
  const inTheWay = hidden ? place : files.find((file) => exists(path.join(dir, file.path)))?.path;
  if (inTheWay) throw taken(kind, name, inTheWay);

  const needsZod = kind === "tool" && !projects.some((each) => hasZod(each.dir));
  return {
    dir,
    files: writeNewFiles(dir, files),
    ...(needsZod && { next: "Add zod to the project's devDependencies." }),
  };
}

/** The hosts that a marketplace's plugins build for. The default ones while it has none that loads. */
async function hostsInUse(dir: string): Promise<readonly HostName[]> {
  const { plugins } = await loadWorkspace(dir).catch(() => ({ plugins: [] }));
  const names = plugins.flatMap(({ plugin, hosts }) => hosts.installing(plugin.boxes).map(({ name }) => name));
  return names.length ? names : DEFAULT_HOSTS.names;
}

/** Writes a plugin into `plugins/` of the marketplace that holds `start`. */
export async function addPlugin(
  start: string,
  name: string,
  { template = "basic", description }: { template?: TemplateName; description?: string } = {},
): Promise<Added> {
  const project = projectsAround(start).find(({ isMarketplace }) => isMarketplace);
  if (!project)
    throw wrongFolder("There is no marketplace here or above.", "For a plugin on its own, run hostpack init.");
  const { dir, config } = project;
  const folder = `plugins/${name}`;
  if (exists(path.join(dir, folder))) throw taken("plugin", name, folder);

  const { author, license, packageManager: pinned } = readManifest(dir);
  const usesPnpm = String(pinned).startsWith("pnpm@") || exists(path.join(dir, "pnpm-lock.yaml"));
  const packageManager: PackageManager = usesPnpm ? "pnpm" : "npm";
  const hosts = await hostsInUse(dir);
  const answers = {
    template,
    hosts,
    name,
    description: description ?? TEMPLATES[template].description,
    packageManager,
  };
  const files = [...(await templateFiles(answers, true)), ...(await memberFiles(name, "../..", { author, license }))];
  if (fs.existsSync(path.join(dir, "LICENSE")))
    files.push({ path: "LICENSE", data: fs.readFileSync(path.join(dir, "LICENSE")) });
  const listing = /["'`](\.\/)?plugins\/\*/.test(config) ? "" : `List "${folder}" in ${CONFIG_FILES[0]}. `;
  const next = `${listing}Run "${packageManager} install", so that the lockfile has it.`;
  return { dir, files: writeNewFiles(dir, inFolder(folder, files)), next };
}
