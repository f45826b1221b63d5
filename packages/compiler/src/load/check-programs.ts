import { posix } from "node:path";
import type { Diagnostic, Plugin } from "@hostpack/core";
import type { EvaluatedFolder } from "./evaluate-folder";

/** The bundler's findings that only matter given the rest of the plugin. */
export function checkPrograms(plugin: Plugin, { programs, allTools, bundler }: EvaluatedFolder): Diagnostic[] {
  const copied = [plugin.publicFiles, Object.values(plugin.nativeFiles), plugin.skills.map(({ files }) => files)];
  const shipped = new Set(copied.flat(2).map(({ path }) => posix.basename(path)));
  const isReported = ({ file, line }: Diagnostic): boolean =>
    bundler.diagnostics.some((said) => said.file === file && said.line === line);
  const missing = [...programs.values(), allTools]
    .flatMap((program) => program?.filesBeside ?? [])
    .filter(({ names, diagnostic }) => !names.some((name) => shipped.has(name)) && !isReported(diagnostic));
  // A resident hook is loaded once.
  const heavy = plugin.hooks.flatMap(({ file, resident }) => (resident ? [] : (programs.get(file)?.heavyImport ?? [])));
  return [...missing.map(({ diagnostic }) => diagnostic), ...heavy];
}
