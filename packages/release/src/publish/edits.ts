import type { Diagnostic } from "@hostpack/core";
import { writeJson } from "@hostpack/text";
import { type Edits, isStoredAs } from "../git/objects";
import { ATTRIBUTES, boxFolder, recordPath } from "../layout";
import type { Published } from "../marketplace";
import { editCatalogues } from "./catalogues";
import type { Candidate } from "./plugin-gate";
import type { Site } from "./site";

const AS_THEY_ARE = "-text -filter -ident -working-tree-encoding -export-ignore -export-subst linguist-generated";

/** Outranks the root's attributes and any user's `core.autocrlf`. Lines that others put there stay. */
async function attributes(published: Published, boxes: readonly string[]): Promise<Buffer> {
  const comment = "# Released boxes are checked out byte for byte.";
  const existing = (await published.file(ATTRIBUTES))?.toString() ?? "";
  const wanted = [comment, ...boxes.map((box) => `/${box}/** ${AS_THEY_ARE}`)];
  const missing = wanted.filter((line) => !existing.split(/\r?\n/).includes(line));
  const gap = missing.length && /[^\n]$/.test(existing) ? "\n" : "";
  return Buffer.from(existing + gap + missing.map((line) => `${line}\n`).join(""));
}

/** What the release commit changes. */
export async function planEdits(
  site: Site,
  candidates: readonly Candidate[],
  diagnostics: Diagnostic[],
): Promise<Edits> {
  if (!candidates.length) return new Map();
  const { plan, source, target, marketplace, isOwn } = site;
  const { published } = target;
  const ownsHeader = isOwn && plan.marketplace.name === marketplace.name && source.repository.relative(plan.dir) === "";
  const plugins = candidates.map(({ planned }) => planned);
  const edits = editCatalogues(site.readers, target.catalogues, plugins, { marketplace, ownsHeader }, diagnostics);
  edits.set(ATTRIBUTES, { data: await attributes(published, plan.hosts.boxNames), executable: false });
  for (const { planned, record, previous } of candidates) {
    for (const box of Object.keys({ ...previous?.boxes, ...record.boxes }))
      for (const file of published.filesUnder(boxFolder(box, record.plugin))) edits.set(file, undefined);
    for (const { name, files } of planned.boxes)
      for (const file of files) edits.set(`${boxFolder(name, record.plugin)}/${file.path}`, file);
    edits.set(recordPath(record.plugin), { data: Buffer.from(writeJson(record)), executable: false });
  }
  return new Map([...edits].filter(([name, file]) => !file || !isStoredAs(file, published.tree.get(name))));
}
