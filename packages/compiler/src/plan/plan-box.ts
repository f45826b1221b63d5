import fs from "node:fs";
import path from "node:path";
import {
  type BoxFile,
  type BoxName,
  type BundledPackage,
  compareText,
  type Diagnostic,
  error,
  type Plugin,
  type SupportEntry,
} from "@hostpack/core";
import type { LoadedBox, PackedBox } from "@hostpack/host-kit";
import { packBox } from "@hostpack/host-kit";
import { distinctPackages, NOTICES_FILE, noticesText, packagesOf } from "../bundle/packages";
import type { LoadedPlugin } from "../load/load-plugin";
import { checkContextCaps } from "./check-context";
import { checkLimits, checkPaths } from "./check-paths";
import { CodeFiles } from "./code-files";
import { textFile } from "./link";
import { overlay } from "./overlay";

export interface PlannedBox {
  name: BoxName;
  layout: LoadedBox;
  /** Where it goes in the output: `<box>/<plugin>`. */
  folder: string;
  /** The plugin with only the parts that are in this box. */
  plugin: Plugin;
  /** Sorted, with paths relative to `folder`. */
  files: BoxFile[];
  support: SupportEntry[];
  judged: PackedBox["judged"];
  packages: BundledPackage[];
}

/** A file that a command names is copied from the same path in its own source tree, unless the box has it already. */
function addNamedFiles(
  { tree, sources }: LoadedPlugin,
  { namedFiles }: PackedBox,
  files: Map<string, BoxFile>,
  box: BoxName,
): Diagnostic[] {
  return namedFiles.flatMap(({ path: given, namedIn }) => {
    const file = path.posix.normalize(given).replace(/\/$/, "");
    if (file === "." || files.has(file) || [...files.keys()].some((each) => each.startsWith(`${file}/`))) return [];
    const source = path.posix.join(sources.find(({ code }) => code === namedIn)?.library ?? "", file);
    const isSource = !file.startsWith("../") && fs.statSync(tree.absolute(source), { throwIfNoEntry: false })?.isFile();
    const [found] = isSource ? tree.ship(source, file) : [];
    if (found) files.set(file, found);
    const fix = `Correct the path, or add ${file} to the plugin's folder or to public/.`;
    return found
      ? []
      : [
          error("script-missing", `The command names ${file}, which is not in the box.`, fix, {
            file: namedIn,
            boxes: [box],
          }),
        ];
  });
}

/** Turns the plugin model into the files of one box. */
export async function planBox(loaded: LoadedPlugin, box: LoadedBox, diagnostics: Diagnostic[]): Promise<PlannedBox> {
  const { plugin } = loaded;
  const packed = packBox(plugin, box, loaded.hosts.all);
  const code = await new CodeFiles(loaded, box, packed).addAll();
  // A library's text is its author's work too, and no bundle holds it.
  const libraries = packagesOf(
    loaded.tree.dir,
    loaded.libraries.map(({ folder }) => `${folder}/`),
  );
  const packages = distinctPackages([...code.packages, ...libraries]);
  diagnostics.push(...packed.diagnostics, ...code.diagnostics, ...checkContextCaps(loaded, packed, box.name));

  const byPath = overlay(
    [...packed.files, ...code.files, ...packed.plugin.publicFiles],
    plugin.nativeFiles[box.name] ?? [],
    box.name,
    diagnostics,
  );
  if (packages.length) {
    // The author's own notices stay, and ours follow them.
    const own = byPath.get(NOTICES_FILE);
    byPath.set(
      NOTICES_FILE,
      textFile(NOTICES_FILE, `${own ? `${Buffer.from(own.data)}\n` : ""}${noticesText(packages)}`),
    );
  }
  diagnostics.push(...addNamedFiles(loaded, packed, byPath, box.name));
  const files = [...byPath.values()].sort((a, b) => compareText(a.path, b.path));
  diagnostics.push(...checkPaths(files, box.name), ...checkLimits(files, box.name));
  return {
    name: box.name,
    layout: box,
    folder: `${box.name}/${plugin.name}`,
    plugin: packed.plugin,
    files,
    support: packed.support,
    judged: packed.judged,
    packages: packages.map(({ name, version, license }) => ({ name, version, license })),
  };
}
