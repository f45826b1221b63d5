import { type BoxFile, type BoxName, type Diagnostic, note } from "@hostpack/core";
import type { PluginFiles } from "@hostpack/host-kit/read";
import { asObject, FileTree, without } from "@hostpack/host-kit/read";
import { writeJson } from "@hostpack/text";
import { importerOf, LAYOUTS, LENIENT_LAYOUT, manifestOf, readers } from "./layouts";

/** A plugin that was written for a box's host before that host had the box's layout. */
export interface OlderLayout {
  box: BoxName;
  /** Its hooks, when they are in a format that only that host reads. */
  hooks?: BoxFile;
}

/** The manifest of an older layout, if the plugin has no other. */
function findManifest(tree: FileTree): [BoxName, string] | undefined {
  const present = readers.layoutsOf({ ...tree.source, entry: undefined }).map((layout) => manifestOf(layout));
  for (const box of LAYOUTS) {
    const { older } = importerOf(box);
    const path = older?.manifests.find((each) => tree.file(each));
    if (!path || present.some((other) => other !== path && tree.file(other))) continue;
    if (path !== manifestOf(box) || !older?.isCurrent(tree)) return [box, path];
  }
  return undefined;
}

/** An older layout has the same folders as `LENIENT_LAYOUT`, so it is read as that once its manifest has been moved. */
export function readOlderLayout(
  given: PluginFiles,
  diagnostics: Diagnostic[],
): { files: PluginFiles; older?: OlderLayout } {
  const tree = new FileTree(given);
  const [box, path] = findManifest(tree) ?? [];
  if (!box || !path) return { files: given };
  const manifest = asObject(tree.json(path)?.value);
  const hooks = manifest && importerOf(box).older?.ownHooks(tree, manifest);
  const files = given.files
    .filter((file) => file !== hooks)
    .map((file) => {
      if (file.path !== path) return file;
      const data = hooks ? Buffer.from(writeJson(without(manifest, ["hooks"]))) : file.data;
      return { ...file, path: manifestOf(LENIENT_LAYOUT), data };
    });
  const message = `${path} does not follow the ${box} layout, so it was read like ${manifestOf(LENIENT_LAYOUT)}.`;
  diagnostics.push(note("import-adapted", message, `Its host now installs the ${box} box.`));
  return { files: { ...given, files }, older: { box, hooks } };
}
