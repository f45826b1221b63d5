import fs from "node:fs";
import {
  type Diagnostic,
  HOST_NAMES,
  type HostBlocks,
  type HostName,
  type JsonObject,
  type Part,
} from "@hostpack/core";
import { mainFile, type PartSource } from "../source/discover";
import type { SourceTree } from "../source/source-tree";
import { codeOrigin, type Origin, optionsOf } from "./check-options";

/** What turning one plugin's files into its model works with. */
export interface Loading {
  tree: SourceTree;
  definitions: ReadonlyMap<string, unknown>;
  diagnostics: Diagnostic[];
}

export function originOf({ tree }: Pick<Loading, "tree">, file: string): Origin {
  return codeOrigin(file, () => fs.readFileSync(tree.absolute(file), "utf8"));
}

/** The options that a module's default export holds; nothing when it failed, which has been reported. */
export function codeOptions(loading: Loading, file: string, kind: string): Record<string, unknown> | undefined {
  if (!loading.definitions.has(file)) return undefined;
  return optionsOf(loading.definitions.get(file), kind, originOf(loading, file), loading.diagnostics);
}

export function blocksOf(options: Partial<Record<HostName, unknown>>): HostBlocks {
  return Object.fromEntries(HOST_NAMES.flatMap((host) => (options[host] ? [[host, options[host] as JsonObject]] : [])));
}

export function commonFields(
  source: PartSource,
  options: Partial<Record<HostName, unknown>> & { hosts?: HostName[] },
): Omit<Part, "kind"> {
  return { name: source.name, file: mainFile(source), hosts: options.hosts, blocks: blocksOf(options) };
}
