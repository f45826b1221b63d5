import type { PlannedPlugin } from "@hostpack/compiler";
import type { Readers } from "@hostpack/compiler/open";
import { type BoxName, type Diagnostic, type JsonObject, type Marketplace, warning } from "@hostpack/core";
import type { CatalogueEntry } from "@hostpack/host-kit/read";
import { toCatalogue } from "@hostpack/host-kit/read";
import { writeJson } from "@hostpack/text";
import type { Edits } from "../git/objects";
import { boxFolder } from "../layout";
import type { Published } from "../marketplace";
import { CatalogueText } from "./catalogue-text";

/** The catalogues of one marketplace, by path. */
export type Catalogues = ReadonlyMap<string, Buffer>;

export async function readCatalogues(published: Published, readers: Readers): Promise<Catalogues> {
  const found = new Map<string, Buffer>();
  for (const file of new Set([
    ...readers.catalogues,
    ...readers.hosts.boxes.flatMap(({ catalogue }) => catalogue?.path ?? []),
  ])) {
    const data = await published.file(file);
    if (data) found.set(file, data);
  }
  return found;
}

export function entriesOf(catalogues: Catalogues): CatalogueEntry[] {
  return [...catalogues].flatMap(
    ([file, data]) => toCatalogue({ file, path: [], value: new CatalogueText(data, file).value }, []).entries,
  );
}

/** The file in which a box is listed, and the one that its host reads today. They differ while it falls back. */
function placeOf(readers: Readers, box: BoxName, own: string, catalogues: Catalogues): { file: string; read?: string } {
  const places = readers.ownerOf(box)?.reader.catalogues ?? [own];
  const read = places.find((file) => catalogues.has(file));
  return { file: read && places.indexOf(read) < places.indexOf(own) ? read : own, read };
}

/** The name that users of this box know the marketplace by, once it is published. */
export function publishedName(readers: Readers, catalogues: Catalogues, box?: BoxName): string | undefined {
  const own = box && readers.hosts.box(box).catalogue?.path;
  const file = (box && own ? placeOf(readers, box, own, catalogues).read : undefined) ?? [...catalogues.keys()][0];
  const data = file && catalogues.get(file);
  return data ? new CatalogueText(data, file).value.name : undefined;
}

/**
 * Lists these plugins. With `ownsHeader`, the owner and description follow the config too.
 * A host reads one catalogue only, so a new one starts from what that host saw before.
 */
export function editCatalogues(
  readers: Readers,
  catalogues: Catalogues,
  plugins: readonly PlannedPlugin[],
  { marketplace, ownsHeader }: { marketplace: Marketplace; ownsHeader: boolean },
  diagnostics: Diagnostic[],
): Edits {
  const edits: Edits = new Map();
  const names = plugins.map(({ plugin }) => plugin.name);
  for (const { name: box, catalogue: format } of readers.hosts.boxes) {
    if (!format) continue;
    const { file, read } = placeOf(readers, box, format.path, catalogues);
    const boxes = plugins.flatMap((each) => each.boxes.filter(({ name }) => name === box));
    if (!boxes.length && !catalogues.has(file)) continue;
    const listed = boxes.map(({ plugin }) => ({ plugin, source: `./${boxFolder(box, plugin.name)}` }));
    const { plugins: entries, ...header } = format.write(marketplace, listed);

    let start = catalogues.get(file);
    const fallback = read && !start ? new CatalogueText(catalogues.get(read) as Buffer, read) : undefined;
    if (fallback?.value.plugins.some((entry) => !names.includes(entry?.name as string))) {
      start = fallback.data;
      const message = `${file} is new, and takes the place of ${read} for some hosts, so it starts with the same entries.`;
      diagnostics.push(warning("catalogue-seeded", message, "From now on, list other plugins in both.", { file }));
    }
    const catalogue = new CatalogueText(start ?? Buffer.from(writeJson({ ...header, plugins: [] })), file);
    if (ownsHeader) for (const [key, value] of Object.entries(header)) if (key !== "name") catalogue.update(key, value);
    for (const name of names) {
      const entry = (entries as JsonObject[]).find((each) => each.name === name);
      if (entry) catalogue.setEntry(name, entry);
      else catalogue.removeEntry(name);
    }
    edits.set(file, { data: catalogue.data, executable: false });
  }
  return edits;
}
