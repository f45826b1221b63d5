import { type BoxFile, warning } from "@hostpack/core";
import { child } from "@hostpack/host-kit/read";
import { writeJson } from "@hostpack/text";
import type { Draft } from "./draft";
import { manifestOf } from "./layouts";

export const PACKAGE_FILE = "package.json";
const DESCRIPTION = "Keeps Node from reading this plugin's scripts by the type of a package.json further up.";

function isNodeScript({ path, data }: BoxFile): boolean {
  if (/\.[cm]js$/.test(path)) return false;
  return path.endsWith(".js") || /^#!.*\bnode\b/.test(Buffer.from(data.subarray(0, 80)).toString());
}

/**
 * The nearest package.json decides whether a .js file is an ES module. Some hosts run a box inside the project, where
 * the project's would decide, and in some boxes that file is the manifest, which the build writes.
 */
export function keepModuleTypes(draft: Draft): void {
  const scripts = draft.original.files.files.filter(isNodeScript).map(({ path }) => path);
  if (!scripts.length) return;
  const type = child(draft.tree.json(PACKAGE_FILE), "type")?.value;
  const marker = writeJson({ private: true, description: DESCRIPTION, type });
  const packages = draft.layouts.filter((box) => manifestOf(box) === PACKAGE_FILE);
  const others = draft.layouts.filter((box) => !packages.includes(box));
  if (!draft.ships(draft.homes[0], PACKAGE_FILE)) draft.ship(others, PACKAGE_FILE, marker);
  if (!packages.length) return;

  const folders = new Set(scripts.flatMap((path) => /^[^/]+\//.exec(path) ?? []));
  for (const path of [...folders].map((folder) => folder + PACKAGE_FILE))
    if (!draft.tree.file(path)) draft.ship(packages, path, marker);
  for (const { path } of [...draft.runFiles].filter((file) => isNodeScript(file) && !file.path.includes("/"))) {
    const message = `${path} lies beside this box's own package.json, which decides whether Node takes it for an ES module.`;
    const fix = "Give it the extension .cjs or .mjs.";
    draft.diagnostics.push(warning("import-adapted", message, fix, { boxes: packages }));
  }
}
