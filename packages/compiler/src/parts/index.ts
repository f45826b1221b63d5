import type { PartKind } from "@hostpack/core";
import { agents } from "./agent";
import { bins } from "./bin";
import { commands } from "./command";
import { hooks } from "./hook";
import type { PartLoader } from "./part-kind";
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
  bin: bins,
};

/** Every folder that the build reads. */
export const SOURCE_FOLDERS: readonly string[] = [
  ...Object.values(PART_LOADERS).map(({ folder }) => folder),
  "public",
  "native",
  "partials",
];
