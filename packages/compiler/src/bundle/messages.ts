import { type Diagnostic, error, warning } from "@hostpack/core";
import type { Message } from "esbuild";

const ADDON_FIX = "A built plugin must run on any system that has Node. Use a package that is plain JavaScript.";

export function packageNameOf(file: string): string | undefined {
  return /.*node_modules\/((?:@[^/]+\/)?[^/]+)/.exec(file)?.[1];
}

export function nativeAddonError(name: string, file?: string, line?: number): Diagnostic {
  return error("native-addon", `${name} is or needs a native addon.`, ADDON_FIX, { file, line });
}

function whereOf({ location }: Message): { file?: string; line?: number } {
  return location ? { file: location.file, line: location.line } : {};
}

function sentence(text: string): string {
  return /[.?!]$/.test(text) ? text : `${text}.`;
}

export function fromBundlerError(message: Message): Diagnostic {
  const { text, location, detail } = message;
  const where = whereOf(message);
  if (Array.isArray(detail?.diagnostics)) return detail.diagnostics[0];
  const addon = /"\.node" files: (.*)|^Could not resolve "(.*\.node)"/.exec(text);
  if (addon) {
    const file = addon[1] ?? addon[2] ?? "";
    const owner = packageNameOf(file) ?? packageNameOf(location?.file ?? "");
    return nativeAddonError(owner ? `The package ${owner} (${file.split("/").at(-1)})` : file, where.file, where.line);
  }
  const missing = /^Could not resolve "(.*)"/.exec(text)?.[1];
  if (missing) {
    const fix = missing.startsWith(".") ? "Correct the path." : "Add the package to package.json and install it.";
    return error("import-failed", `The import "${missing}" was not found.`, fix, where);
  }
  if (text.startsWith("No loader")) {
    return error("import-failed", sentence(text), "Add ?raw to the import to get the file's text.", where);
  }
  if (text.startsWith("No matching export")) {
    const fix = location?.suggestion ? `Did you mean "${location.suggestion}"?` : "Correct the name, or export it.";
    const named = text.replace('"hostpack:shell"', '"hostpack/shell"').replace(/"hostpack:[^"]*"/, '"hostpack"');
    return error("import-failed", sentence(named), fix, where);
  }
  return error("syntax-error", sentence(text), `Correct it near column ${(location?.column ?? 0) + 1}.`, where);
}

/** Only the author's own code is worth a warning. */
export function fromBundlerWarning(message: Message): Diagnostic[] {
  const where = whereOf(message);
  if (!where.file || where.file.includes("node_modules") || !/\.[cm]?[jt]sx?$/.test(where.file)) return [];
  return [warning("bundle-warning", sentence(message.text), sentence(message.detail ?? "Check that line"), where)];
}
