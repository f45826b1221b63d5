import fs from "node:fs";
import type { BoxName, Diagnostic, HostBlocks, HostName, JsonObject, Part, PartKind } from "@hostpack/core";
import type * as z from "zod/mini";
import type { Program } from "../bundle/bundle-programs";
import type { HostSet } from "../hosts";
import type { PartSource } from "../parts/part-kind";
import { mainFile } from "../parts/part-kind";
import type { SourceTree } from "../source/source-tree";
import { checkOptions, codeOrigin, type OptionsSite, optionsOf } from "./check-options";

/** What it takes to read a config. */
export interface ConfigLoading {
  tree: SourceTree;
  definitions: ReadonlyMap<string, unknown>;
  diagnostics: Diagnostic[];
}

/** What it takes to turn a plugin's parts into its model, once the config is known. */
export interface Loading extends ConfigLoading {
  hosts: HostSet;
  /** The bundles of hooks, bins and scripts, by source file. */
  programs: ReadonlyMap<string, Program | undefined>;
  /** The boxes for which a kind of part needs its text. */
  textBoxes(kind: PartKind): BoxName[];
}

export function originOf({ tree }: Pick<Loading, "tree">, file: string): OptionsSite {
  return codeOrigin(file, () => fs.readFileSync(tree.absolute(file), "utf8"));
}

/** The options that a module's default export holds; nothing when it failed, which has been reported. */
export function codeOptions(loading: ConfigLoading, file: string, kind: string): Record<string, unknown> | undefined {
  if (!loading.definitions.has(file)) return undefined;
  return optionsOf(loading.definitions.get(file), kind, originOf(loading, file), loading.diagnostics);
}

/** `codeOptions`, when they fit `schema`. What does not fit has been reported. */
export function checkedOptions<Schema extends z.ZodMiniType>(
  loading: ConfigLoading,
  file: string,
  kind: string,
  schema: Schema,
): z.output<Schema> | undefined {
  const given = codeOptions(loading, file, kind);
  return given && checkOptions(schema, given, originOf(loading, file), loading.diagnostics);
}

export function blocksOf({ names }: HostSet, options: Record<string, unknown>): HostBlocks {
  return Object.fromEntries(names.flatMap((host) => (options[host] ? [[host, options[host] as JsonObject]] : [])));
}

export function commonFields(
  { hosts }: Loading,
  source: PartSource,
  options: Record<string, unknown> & { hosts?: HostName[] },
): Omit<Part, "kind"> {
  return { name: source.name, file: mainFile(source), hosts: options.hosts, blocks: blocksOf(hosts, options) };
}
