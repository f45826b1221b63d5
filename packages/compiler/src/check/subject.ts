import { posix } from "node:path";
import type { BoxFile, Diagnostic } from "@hostpack/core";
import type { FoundPlugin, PluginFiles } from "@hostpack/hosts/found/model";

/** One plugin folder or one planned box, ready to be checked. */
export interface Subject {
  files: PluginFiles;
  /** One for each host that the files were made for. */
  readings: FoundPlugin[];
  /** Files of the surrounding marketplace that stand in for its own README and licence. */
  inherited?: () => BoxFile[];
  /** Characters of standing context that the author allows in each host. */
  budget?: number;
  /** Turns a finding about these files into one about what the user gave. Undefined drops it. */
  relocate(diagnostic: Diagnostic): Diagnostic | undefined;
}

/** What `check` found in a folder before looking into its plugins. */
export interface Target {
  subjects: Subject[];
  diagnostics: Diagnostic[];
}

export function within(folder: string): (diagnostic: Diagnostic) => Diagnostic {
  return (diagnostic) =>
    folder === "." ? diagnostic : { ...diagnostic, file: posix.join(folder, diagnostic.file ?? "") };
}
