import type { ImportedPlugin, PartCounts } from "../../packages/compiler/src/import/import";

/** One plugin that was imported and built. The strings are absolute folders. */
export interface Subject extends Omit<ImportedPlugin, "original"> {
  checkout: string;
  original: string;
  source: string;
  dist: string;
  parts: PartCounts;
}
