import type { PartKind } from "@hostpack/core";
import { agents } from "./agent";
import { bins } from "./bin";
import { commands } from "./command";
import { hooks } from "./hook";
import type { PartLoader } from "./part-kind";
import { resources } from "./resource";
import { rules } from "./rule";
import { skills } from "./skill";
import { tools } from "./tool";

export const PART_LOADERS: { [Kind in PartKind]: PartLoader<Kind> } = {
  skill: skills,
  agent: agents,
  command: commands,
  rule: rules,
  hook: hooks,
  tool: tools,
  resource: resources,
  bin: bins,
};

/** Folders that a project may also use for its own ends: see `declared.ts`. */
export const SHARED_FOLDERS: readonly string[] = [resources.folder, rules.folder];

/** The folders that are the build's alone. */
export const SOURCE_FOLDERS: readonly string[] = [
  ...Object.values(PART_LOADERS).flatMap(({ folder }) => (SHARED_FOLDERS.includes(folder) ? [] : folder)),
  "public",
  "native",
  "partials",
];
