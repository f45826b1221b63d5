import { type BoxName, note, warning } from "@hostpack/core";
import type { Host } from "@hostpack/host-kit";
import { declaredParts } from "@hostpack/host-kit/read";
import { BUILT_IN_HOSTS } from "../hosts";
import { CONFIG_FILE, type Draft } from "./draft";
import type { FoundProse } from "./find-prose";
import { importerOf, ownerOf } from "./layouts";
import { sideFiles } from "./side-files";

/** The host that the original's Markdown was written for, if the build can translate that for the others. */
export function markdownSpeaker({ homes }: { homes: readonly BoxName[] }): Host | undefined {
  return homes.map((box) => BUILT_IN_HOSTS.host(ownerOf(box))).find(({ markdown }) => markdown);
}

function reportTools(draft: Draft, subject: string, text: string, boxes: BoxName[], file: string): void {
  const [home] = draft.homes;
  const [reading] = draft.original.readings;
  const { servers } = declaredParts(reading);
  const translated = servers.map(({ name }) => markdownSpeaker(draft)?.mcpToolName(reading.name, name, ""));
  const pattern = importerOf(home).toolWords;
  const words = [...new Set(pattern && text.match(pattern))].filter(
    (word) => !translated.some((prefix) => prefix && `${word}__`.startsWith(prefix)),
  );
  const others = boxes.filter((box) => box !== home);
  if (!words.length || !others.length) return;
  const message = `${subject} mentions ${words.slice(0, 3).join(", ")}, which other hosts lack or know by another name.`;
  const fix = `Say what to do without naming the tool, or scope it with hosts: [${ownerOf(home)}].`;
  draft.diagnostics.push(warning("import-host-word", message, fix, { file, boxes: others }));
}

/** A variable that leads to none of the plugin's files is a sample. */
function reportVariables(draft: Draft, folder: string, text: string, file: string): void {
  const speaker = markdownSpeaker(draft);
  if (!speaker?.markdown) return;
  const { root, skill } = speaker.markdown.folders;
  const used = [...text.matchAll(/(\$\{?(\w+)\}?)"?\/([\w@.+/-]*\w)/g)].find(
    ([, , name, path = ""]) =>
      (name === root && draft.tree.has(path)) || (name === skill && draft.tree.has(`${folder}/${path}`)),
  );
  if (!used) return;
  const message = `${file} uses ${used[1]}, which no host fills in there.`;
  const fix = `Use a path from the skill's folder. The build does so in Markdown for the other boxes, and leaves ${speaker.title}'s as it is.`;
  draft.diagnostics.push(warning("import-host-word", message, fix, { file }));
}

/** Says why the other boxes' text differs from the source. */
export function reportTranslation(draft: Draft, found: readonly FoundProse[]): void {
  const speaker = markdownSpeaker(draft);
  const variables = Object.values(speaker?.markdown?.folders ?? {}).map((name) => `\${${name}}`);
  const used = variables.filter((variable) => found.some(({ part }) => part.body.includes(variable)));
  if (!speaker || !used.length) return;
  const message = `The text uses ${used.join(" and ")}, which the build translates for this box.`;
  const fix = "Keep markdownSpeaks in the config for as long as the text does.";
  const boxes = draft.layouts.filter((box) => box !== speaker.box);
  draft.diagnostics.push(note("import-adapted", message, fix, { file: CONFIG_FILE, boxes }));
}

/** What a part and its side files say that the build cannot translate. `boxes` get the part. */
export function reportHostWords(draft: Draft, prose: FoundProse, boxes: BoxName[], file: string): void {
  const { kind, name, part, folder = "." } = prose;
  reportTools(draft, `The ${kind} ${name}`, part.body, boxes, file);
  for (const [relative, side] of sideFiles(draft, prose)) {
    const [path, text] = [`skills/${name}/${relative}`, Buffer.from(side.data).toString()];
    if (/\.(?:md|markdown|txt)$/i.test(path)) reportTools(draft, path, text, boxes, path);
    if (!draft.runFiles.has(side)) reportVariables(draft, folder, text, path);
  }
}
