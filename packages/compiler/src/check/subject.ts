import { posix } from "node:path";
import type { BoxFile, Diagnostic, Origin, Plugin } from "@hostpack/core";
import type { PluginFiles, Report } from "@hostpack/host-kit/read";
import type { Reading } from "../open/readers";

/** One plugin folder or one planned box, ready to be checked. */
export interface Subject {
  files: PluginFiles;
  /** One for each host that the files were made for. */
  readings: Reading[];
  /** One for each other host that installs them all the same. */
  guests?: Reading[];
  /** For a plugin folder: its place on disk. */
  dir?: string;
  /** For a planned box: what it was built from. */
  built?: Plugin;
  /** Files of the surrounding marketplace that stand in for its own README and licence. */
  inherited?: () => BoxFile[];
  /** Characters of standing context that the author allows in each host. */
  budget?: number;
  /** Points a finding at the file that the user knows, such as its source. Returning undefined drops the finding. */
  relocate(diagnostic: Diagnostic, origin?: Origin): Diagnostic | undefined;
}

export function within(folder: string): (diagnostic: Diagnostic) => Diagnostic {
  return (diagnostic) =>
    folder === "." ? diagnostic : { ...diagnostic, file: posix.join(folder, diagnostic.file ?? "") };
}

export function relocated({ relocate }: Subject, { diagnostics, origins }: Report): Diagnostic[] {
  return diagnostics.flatMap((diagnostic) => relocate(diagnostic, origins.get(diagnostic)) ?? []);
}
