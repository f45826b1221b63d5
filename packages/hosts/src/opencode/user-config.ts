import fs from "node:fs";
import path from "node:path";
import { fileURLToPath } from "node:url";
import { isObject } from "@hostpack/core";
import type { ListedPlugin } from "@hostpack/host-kit";
import { decodeText, editJsonc, readJsonc } from "@hostpack/text";
import { MANIFEST } from "./layout";

// The plugins in the user's own config. 1.19.5 has no command that removes one, and 2.2.5 none that adds a folder.

/** OpenCode reads them all. A new entry goes into the first that exists. */
const FILES = ["opencode.json", "opencode.jsonc", "config.json"];
/** Both versions read the first, and only version 2 the second. */
const KEYS = ["plugin", "plugins"];

export const CONFIG_FOLDER = { name: ".config/opencode", variable: "OPENCODE_CONFIG_DIR" };

export interface ConfiguredPlugin extends ListedPlugin {
  file: string;
  /** Where its entry is in that file. */
  place: [key: string, index: number];
  /** The entry is a list or an object, which has options beside the source. */
  sourceAt?: string | number;
}

function readConfig(file: string): Record<string, unknown> {
  return Object(fs.existsSync(file) ? readJsonc(fs.readFileSync(file), file) : undefined);
}

function describe(source: string, configFolder: string): Pick<ListedPlugin, "name" | "version" | "source" | "folder"> {
  const isPath = source.startsWith("file://") || source.startsWith(".") || path.isAbsolute(source);
  // A release's branch ends in the plugin's name.
  if (!isPath)
    return { name: /#opencode\/(.+)$/.exec(source)?.[1] ?? source.replace(/(?<=.)@.*/, ""), version: "", source };
  const folder = path.resolve(configFolder, source.startsWith("file://") ? fileURLToPath(source) : source);
  const { name = path.basename(folder), version = "" } = readConfig(path.join(folder, MANIFEST));
  return { name: String(name), version: String(version), source: folder, folder };
}

export function configuredPlugins(configFolder: string): ConfiguredPlugin[] {
  return FILES.flatMap((name) => {
    const file = path.join(configFolder, name);
    const config = readConfig(file);
    return KEYS.flatMap((key) =>
      [config[key] ?? []].flat().flatMap((entry, index): ConfiguredPlugin[] => {
        const sourceAt = Array.isArray(entry) ? 0 : isObject(entry) ? "package" : undefined;
        const source: unknown = sourceAt === undefined ? entry : Object(entry)[sourceAt];
        if (typeof source !== "string") return [];
        const listed = { ...describe(source, configFolder), marketplace: "", enabled: true, errors: [] };
        return [{ ...listed, file, place: [key, index], sourceAt }];
      }),
    );
  });
}

/** Keeps the file's comments and layout, and writes through a link to it. */
function edit(file: string, place: (string | number)[], value: unknown): void {
  const data = fs.existsSync(file) ? fs.readFileSync(file) : Buffer.alloc(0);
  const text = decodeText(data, file);
  const edited = editJsonc(text.trim() ? text : "{}\n", place, value);
  fs.mkdirSync(path.dirname(file), { recursive: true });
  fs.writeFileSync(file, data.includes("\r") ? edited.replaceAll("\n", "\r\n") : edited);
}

export function fileForNewPlugin(configFolder: string): string {
  const files = FILES.map((name) => path.join(configFolder, name));
  return files.find((file) => fs.existsSync(file)) ?? (files[0] as string);
}

/** Adds the plugin's folder, or puts it in the place of the plugin of that name, whose options stay. */
export function configurePlugin(configFolder: string, name: string, folder: string): void {
  const known = configuredPlugins(configFolder).find((plugin) => plugin.name === name);
  const file = known?.file ?? fileForNewPlugin(configFolder);
  if (known) edit(file, known.sourceAt === undefined ? known.place : [...known.place, known.sourceAt], folder);
  else edit(file, [KEYS.findLast((key) => readConfig(file)[key]) ?? "plugin", -1], folder);
}

export function removePlugin(configFolder: string, name: string): void {
  for (const { file, place } of configuredPlugins(configFolder)
    .filter((each) => each.name === name)
    .reverse())
    edit(file, place, undefined);
}
