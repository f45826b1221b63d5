import { type BoxFile, type BoxName, type Diagnostic, DiagnosticError, error, isObject } from "@hostpack/core";
import { readJson, writeJson } from "@hostpack/text";
import { collecting } from "../load/collect";

/** Objects merge by key and arrays are joined. Any other two values must be equal. */
function mergeJson(
  base: unknown,
  added: unknown,
  onConflict: (path: string) => never,
  path: readonly string[] = [],
): unknown {
  if (Array.isArray(base) && Array.isArray(added)) return [...base, ...added];
  if (!isObject(base) || !isObject(added))
    return base === added ? base : onConflict(path.join(".") || "its whole value");
  const merged = new Map(Object.entries(base));
  for (const [key, value] of Object.entries(added)) {
    merged.set(key, merged.has(key) ? mergeJson(merged.get(key), value, onConflict, [...path, key]) : value);
  }
  return Object.fromEntries(merged);
}

/** A box whose manifest is package.json takes from the author's only what says how scripts load. Other keys would change how it installs. */
function withScriptKeys(manifest: BoxFile, added: BoxFile): BoxFile {
  const { type, imports } = Object(readJson(added.data, added.source ?? added.path));
  const merged = { type, imports, ...Object(readJson(manifest.data, manifest.path)) };
  return { ...manifest, data: Buffer.from(writeJson(merged)) };
}

function combine(existing: BoxFile, added: BoxFile, box: BoxName, mayMerge: boolean): BoxFile {
  if (added.source === "public/package.json" && !existing.source) return withScriptKeys(existing, added);
  const file = added.source ?? added.path;
  const other = existing.source ?? "the build";
  const refuse = (message: string, fix: string): never => {
    throw new DiagnosticError(error("file-conflict", message, fix, { file, boxes: [box] }));
  };
  if (!mayMerge || !added.path.endsWith(".json"))
    refuse(`Both ${file} and ${other} give ${added.path}.`, "Rename or remove one.");
  const merged = mergeJson(
    readJson(existing.data, existing.source ?? existing.path),
    readJson(added.data, file),
    (path) =>
      refuse(
        `${file} and ${other} give different values for ${path} in ${added.path}.`,
        `Remove it from ${file}, or set it in one place only.`,
      ),
  );
  return { ...existing, data: Buffer.from(writeJson(merged)) };
}

/** One file for each path. Only JSON from `native/` may meet another file, and is merged into it. */
export function overlay(
  files: readonly BoxFile[],
  native: readonly BoxFile[],
  box: BoxName,
  diagnostics: Diagnostic[],
): Map<string, BoxFile> {
  const byPath = new Map<string, BoxFile>();
  const add = (file: BoxFile, mayMerge: boolean): void => {
    const existing = byPath.get(file.path);
    byPath.set(
      file.path,
      existing ? (collecting(diagnostics, () => combine(existing, file, box, mayMerge)) ?? existing) : file,
    );
  };
  for (const file of files) add(file, false);
  for (const file of native) add(file, true);
  return byPath;
}
