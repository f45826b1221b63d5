import { posix } from "node:path";
import { type BoxFile, type BoxName, note } from "@hostpack/core";
import { declaredParts, type FoundMarkdown, type FoundSkill, slug } from "@hostpack/host-kit/read";
import { ROOT_DOCUMENT } from "../load/load-config";
import type { Draft, Twin } from "./draft";
import { importerOf, manifestOf } from "./layouts";
import { keepRule } from "./rules";

/** The same for a part and for what stands in for it in another layout. */
function keyOf({ name }: FoundMarkdown): string {
  return slug(name).replace(/-(?:agent|command)$/, "");
}

function proseOf({ skills, agents, commands }: ReturnType<typeof declaredParts>): FoundMarkdown[] {
  return [...skills, ...agents, ...commands];
}

/** The twin's files for parts that the main folder has too. The build makes those from the one source. */
function repeatedFiles(draft: Draft, { readings, files }: Twin): BoxFile[] {
  const main = draft.original.readings.map(declaredParts).flatMap(proseOf);
  const keys = new Set(main.flatMap((part) => [keyOf(part), slug(posix.basename((part as FoundSkill).folder ?? ""))]));
  const repeated = proseOf(declaredParts(readings[0])).filter((part) => keys.has(keyOf(part)));
  const places = repeated.map((part) => (part as FoundSkill).folder ?? part.file);
  return files.files.filter(({ path }) => places.some((place) => `${path}/`.startsWith(`${place}/`)));
}

function importTwin(draft: Draft, twin: Twin, box: BoxName): void {
  const { folder, readings, files } = twin;
  const repeated = repeatedFiles(draft, twin);
  const rules = readings[0].rules;
  for (const file of files.files) {
    const { path } = file;
    const isReplaced = path === manifestOf(box) || repeated.includes(file);
    if (rules.some((rule) => rule.file === path)) keepRule(draft, box, file);
    else if (ROOT_DOCUMENT.test(path) && draft.has(path)) continue;
    else if (!isReplaced && draft.lacking(path).includes(box)) draft.add(`native/${box}/${path}`, file);
  }
  // Its hooks and servers stay where its manifest says that they are.
  const { hooks, mcpServers } = readings[0].manifest?.value ?? {};
  const elsewhere = readings
    .filter((reading) => reading.hooks.length)
    .map(({ host }) => importerOf(box).hooksFile(host));
  for (const fields of [{ hooks, mcpServers }, ...elsewhere.map(({ manifest = {} }) => manifest)])
    if (Object.values(fields).some(Boolean)) draft.overlay(box, manifestOf(box), fields);

  const differing = repeated
    .filter(({ path, data }) => !Buffer.from(data).equals(draft.tree.file(path)?.data ?? Buffer.alloc(0)))
    .map(({ path }) => path);
  const where = { file: `native/${box}`, boxes: [box] };
  const message = `${folder} is the same plugin for another host. This box keeps its hooks, servers and own files, and gets the parts that both have from the one source.`;
  draft.diagnostics.push(
    note("import-adapted", message, "Delete from native/ what you rewrite for every host.", where),
  );
  if (!differing.length) return;
  const lost = `These files of ${folder} differ from the imported parts, and were not copied: ${differing.join(", ")}.`;
  draft.diagnostics.push(
    note("import-left-out", lost, "If you edited them by hand, compare them with the built box.", where),
  );
}

/** Adds what only the plugin's folders for other hosts have, each to its own box. */
export function importTwins(draft: Draft): void {
  for (const [box, twin] of draft.twins) importTwin(draft, twin, box);
}
