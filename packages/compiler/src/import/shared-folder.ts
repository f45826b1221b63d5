import type { BoxFile } from "@hostpack/core";
import type { HostView, PluginFiles } from "@hostpack/host-kit/read";
import { declaredParts, FileTree, FOUND_KINDS } from "@hostpack/host-kit/read";
import { ROOT_DOCUMENT } from "../load/load-config";
import type { ListedPlugin } from "../open/read-marketplace";
import { importerOf, LENIENT_LAYOUT, readers } from "./layouts";
import { filesThatRun } from "./reached-files";

function isAt(path: string, place: string): boolean {
  return place === "." || path === place || path.startsWith(`${place}/`);
}

/** A file's top folder; among the parts' folders, the part that it belongs to. */
function unitOf(path: string): string {
  return path.split("/", /^(?:skills|agents|commands)\//.test(path) ? 2 : 1).join("/");
}

/** The entry's parts, then whatever they name, and whatever that names. */
function reachable(files: PluginFiles): BoxFile[] {
  const [reading] = importerOf(LENIENT_LAYOUT).read(files) as [HostView];
  const parts = declaredParts(reading);
  const places = [
    ...FOUND_KINDS.flatMap((kind) => parts[kind].map(({ file }) => file)),
    ...parts.skills.map(({ folder }) => folder),
    ...readers.manifests,
  ];
  const kept = new Set(files.files.filter(({ path }) => places.some((place) => isAt(path, place))));
  for (const file of filesThatRun(new FileTree(files), [reading])) kept.add(file);
  const waiting = new Set(files.files.filter((file) => !kept.has(file)).map(({ path }) => unitOf(path)));
  const follow = (text: string): void => {
    for (const [, named = ""] of text.matchAll(/(?:PLUGIN_ROOT\}?\\?"?\/|(?:\.\.\/)+)([\w@.-]+(?:\/[\w@.-]+)?)/g)) {
      for (const unit of [unitOf(named), unitOf(`skills/${named}`)].filter((each) => waiting.delete(each))) {
        for (const file of files.files) if (isAt(file.path, unit)) kept.add(file);
      }
    }
  };
  follow(JSON.stringify(files.entry?.value ?? {}));
  for (const { path, data } of kept) if (path !== files.entry?.file) follow(Buffer.from(data).toString("latin1"));
  return files.files.filter(
    (file) => kept.has(file) || ROOT_DOCUMENT.test(file.path) || /^[^/]*notices?\b[^/]*$/i.test(file.path),
  );
}

/** A listed plugin's files without those of the plugins that share its folder or lie inside it. */
export function ownShare(files: PluginFiles, plugin: ListedPlugin, all: readonly ListedPlugin[]): PluginFiles {
  const prefix = plugin.folder === "." ? "" : `${plugin.folder}/`;
  const inner = all.filter(({ folder }) => folder !== plugin.folder && folder.startsWith(prefix));
  const own = {
    ...files,
    files: files.files.filter(({ path }) => !inner.some(({ folder }) => folder !== "." && isAt(prefix + path, folder))),
  };
  const isShared = all.some((other) => other !== plugin && other.folder === plugin.folder);
  return isShared ? { ...own, files: reachable(own) } : own;
}
