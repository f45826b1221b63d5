import { posix } from "node:path";
import type { BoxFile } from "@hostpack/core";
import type { FoundMarkdown, FoundSkill, HostView, PluginFiles } from "@hostpack/host-kit/read";
import { FileTree } from "@hostpack/host-kit/read";
import type { Original } from "./draft";
import { markdownSpeaker } from "./host-words";
import { importerOf, withNeutralVariables } from "./layouts";

interface Trees {
  before: FileTree;
  after: FileTree;
  /** The build translates the Markdown for this box, so that may differ. */
  isTranslated: boolean;
}

function sideFileFaults(skill: FoundSkill, twin: FoundSkill, { before, after, isTranslated }: Trees): string[] {
  return before.under(skill.folder).flatMap((path) => {
    const { data, executable } = before.file(path) as BoxFile;
    const copy = after.file(posix.join(twin.folder, posix.relative(`/${skill.folder}`, `/${path}`)));
    // When a skill is at the plugin's root, the plugin's own files do not count as the skill's.
    if (path === skill.file || (!copy && skill.folder === ".")) return [];
    if (!copy) return [`${path} is missing`];
    const mayDiffer = isTranslated && /\.(?:md|markdown)$/i.test(path);
    if (!mayDiffer && Buffer.compare(data, copy.data) !== 0) return [`${path} has other bytes`];
    return executable && !copy.executable ? [`${path} is not executable`] : [];
  });
}

function faultsIn(original: HostView, built: HostView, trees: Trees): string[] {
  const faults: string[] = [];
  const twinOf = <Part extends FoundMarkdown>(kind: string, part: Part, all: readonly Part[]): Part | undefined => {
    // A box may hold a command as a skill, with a line before its text.
    const same = all.filter(
      ({ name, body }) =>
        body === part.body ||
        (trees.isTranslated && name === part.name) ||
        (kind === "command" && body.endsWith(part.body)),
    );
    if (!same.length) faults.push(`the ${kind} ${part.name} is missing, or has another text`);
    return same.find(({ name }) => name === part.name) ?? same.find(({ file }) => file === part.file) ?? same[0];
  };
  for (const skill of original.skills) {
    const twin = twinOf("skill", skill, built.skills);
    if (twin) faults.push(...sideFileFaults(skill, twin, trees));
  }
  for (const agent of original.agents) twinOf("agent", agent, built.agents);
  for (const command of original.commands) twinOf("command", command, [...built.commands, ...built.skills]);

  const hooksOf = ({ hooks }: HostView): string[] =>
    hooks.map(({ event, matcher, type, command, args = [] }) =>
      withNeutralVariables([event, matcher, type, command, ...args].filter(Boolean).join(" ")),
    );
  faults.push(
    ...hooksOf(original)
      .filter((hook) => !hooksOf(built).includes(hook))
      .map((hook) => `the hook ${hook} is missing`),
  );
  for (const kind of ["servers", "bins", "languageServers", "monitors", "outputStyles"] as const) {
    const names = built[kind].map(({ name }) => name);
    faults.push(
      ...original[kind]
        .filter(({ name }) => !names.includes(name))
        .map(({ name }) => `${name} is missing from the ${kind}`),
    );
  }
  for (const { name, body } of original.rules) {
    // A box may break up its host's own syntax with an invisible character.
    const isKept = built.rules.some((rule) => rule.body.replaceAll("\u2060", "").trim() === body.trim());
    if (!isKept) faults.push(`the rule ${name} is missing, or has another text`);
  }
  return faults;
}

/** What the import lost: one clause for each thing that hosts load from the original but not from the built box. */
export function compareWithBox(original: Original, box: HostView["layout"], files: PluginFiles): string[] {
  const speaker = markdownSpeaker({ homes: original.readings.map(({ layout }) => layout) });
  const isTranslated = !!speaker && speaker.box !== box;
  const trees = { before: new FileTree(original.files), after: new FileTree(files), isTranslated };
  const faults = importerOf(box)
    .read(files)
    .flatMap((built) => {
      const reading = original.readings.find(({ host, layout }) => host === built.host && layout === box);
      return reading ? faultsIn(reading, built, trees) : [];
    });
  return [...new Set(faults)];
}
