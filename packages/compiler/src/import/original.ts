import { posix } from "node:path";
import {
  type BoxFile,
  type Diagnostic,
  DiagnosticError,
  error,
  type JsonObject,
  note,
  someOf,
  warning,
} from "@hostpack/core";
import type { HostView, PluginFiles } from "@hostpack/host-kit/read";
import { declaredParts, declaresParts, FileTree, FOUND_KINDS } from "@hostpack/host-kit/read";
import { collecting } from "../load/collect";
import { checkPaths } from "../plan/check-paths";
import { credentialsFile } from "../source/secrets";
import { LITTER } from "../source/source-tree";
import type { Given, Original, Twin } from "./draft";
import {
  addedLayout,
  addedLayouts,
  allReaders,
  IMPORTERS,
  importerOf,
  LENIENT_LAYOUT,
  manifestOf,
  ownerOf,
  readers,
} from "./layouts";
import { readOlderLayout } from "./older-layout";

const KNOWN_PATHS = [
  ...readers.manifests,
  ...readers.partPlaces,
  ...IMPORTERS.map(({ serversFile }) => serversFile.path),
];

/** `Plugin.json` and `skill.md` work on Windows and macOS, so they get the case that every system needs. */
function withUsualCase(files: readonly BoxFile[], diagnostics: Diagnostic[]): BoxFile[] {
  const tree = new FileTree({ name: "", files });
  const misspelt = KNOWN_PATHS.flatMap((usual): [string, string][] => {
    const written = tree.has(usual) ? undefined : tree.otherCase(usual);
    return written ? [[written, usual]] : [];
  });
  const isSkillFile = (path: string): boolean => /(^|\/)skill\.md$/i.test(path);
  const skillFolders = files.filter(({ path }) => isSkillFile(path)).map(({ path }) => posix.dirname(path));
  for (const { path } of files) {
    const folder = posix.dirname(path);
    const isSideFile = skillFolders.some(
      (outer) => outer !== folder && (outer === "." || folder.startsWith(`${outer}/`)),
    );
    const isOtherPart = /^(?:agents|commands|docs)\//.test(path);
    const usual = posix.join(folder, "SKILL.md");
    if (isSkillFile(path) && !tree.has(usual) && !isSideFile && !isOtherPart) misspelt.unshift([path, usual]);
  }
  for (const [written, usual] of misspelt) {
    const message = `${written} was read as ${usual}, the only spelling that hosts find on Linux.`;
    diagnostics.push(note("import-adapted", message, "Nothing to do."));
  }
  const respell = (path: string, [written, usual]: [string, string]): string =>
    `${path}/`.startsWith(`${written}/`) ? usual + path.slice(written.length) : path;
  return files.map((file) => ({ ...file, path: misspelt.reduce(respell, file.path) }));
}

/** Leaves out what no box may hold, and says so. */
function shippable({ files, links = [], unread = [] }: PluginFiles, diagnostics: Diagnostic[]): BoxFile[] {
  const leave = (path: string, cause: string, fix: string): false => {
    diagnostics.push(warning("import-left-out", `${path} was not copied: ${cause}`, fix));
    return false;
  };
  const unfollowed = { outside: "outside the plugin and its marketplace", nowhere: "nowhere", loop: "in a loop" };
  for (const [kind, where] of Object.entries(unfollowed)) {
    const paths = links.filter(({ leads }) => leads === kind).map(({ path }) => path);
    const message = `Links that lead ${where} were not copied: ${paths.join(", ")}.`;
    if (paths.length) diagnostics.push(warning("import-left-out", message, "Copy in the files that the plugin needs."));
  }
  for (const path of unread.filter((folder) => /(?:node_modules|\.venv)$/.test(folder))) {
    leave(
      path,
      "a box holds no installed packages.",
      "If the plugin needs them, move its code to bin/ or tools/, which are bundled.",
    );
  }
  const kept = files.filter(({ path, data }) => {
    const name = posix.basename(path);
    if (
      path.split("/").some((step) => LITTER.test(step)) ||
      (allReaders.catalogues.includes(path) && path.includes("/"))
    )
      return false;
    const isSecret = credentialsFile(name, data);
    return !isSecret || leave(path, "it looks like a secret.", "For a value that users supply, use defineSettings.");
  });
  // A colon in the name of a command or agent becomes a folder, which hosts spell the same.
  const judged = kept.filter(({ path }) => !/^(?:commands|agents)\/[\w/:.-]+\.md$/.test(path) || !path.includes(":"));
  const refused = new Set<string>();
  for (let left = judged; ; left = left.filter(({ path }) => !refused.has(path))) {
    const problems = checkPaths(
      left.map((file) => ({ ...file, source: file.path })),
      LENIENT_LAYOUT,
    );
    if (!problems.length) break;
    for (const { file = "", message } of problems) {
      if (!refused.has(file)) leave(file, message, "Copy it in under another name.");
      refused.add(file);
    }
  }
  return kept.filter(({ path }) => !refused.has(path));
}

/** With no manifest and no other part, every folder that holds a SKILL.md is meant as a skill. */
function asBareSkills(files: PluginFiles, diagnostics: Diagnostic[]): PluginFiles {
  const [reading] = importerOf(LENIENT_LAYOUT).read(files) as [HostView];
  const parts = declaredParts(reading);
  const isLoneSkill = files.files.some(({ path }) => path === "SKILL.md");
  if (isLoneSkill && parts.skills.length <= 1 && !files.files.some(({ path }) => /^skills\/.*SKILL\.md$/.test(path))) {
    return {
      ...files,
      entry: { file: "catalogue", path: [], value: { skills: ["./"], agents: [null], commands: [null] } },
    };
  }
  if (FOUND_KINDS.some((kind) => kind !== "skills" && kind !== "bins" && parts[kind].length > 0)) return files;
  const all = files.files.filter(({ path }) => path.endsWith("/SKILL.md")).map(({ path }) => posix.dirname(path));
  const usual = all.filter((folder) => folder.startsWith("skills/"));
  const folders = usual.length ? usual : all;
  const skills = folders.filter((folder) => !folders.some((outer) => folder.startsWith(`${outer}/`)));
  if (skills.length && !usual.length) {
    const message = `There is no manifest of a known layout, so the folders that hold a SKILL.md became one plugin: ${someOf(skills)}.`;
    diagnostics.push(note("import-adapted", message, "For several plugins, import each one's folder by itself."));
  }
  return skills.length
    ? { ...files, entry: { file: "catalogue", path: [], value: { skills: skills.map((folder) => `./${folder}`) } } }
    : files;
}

/** A folder that its host refuses does not keep the plugin's other folders out. */
function readTwin({ folder, files: given }: Omit<Twin, "readings">, diagnostics: Diagnostic[]): Twin[] {
  const found: Diagnostic[] = [];
  const original = collecting(found, () => readOriginal({ files: given }, [], found));
  const isRead = original && !original.older;
  const cause = found.find(({ severity }) => severity === "error")?.message ?? "Its manifest is of an older layout.";
  if (!isRead) {
    diagnostics.push(
      warning("import-left-out", `${folder} was not imported. ${cause}`, "Import that folder by itself."),
    );
    return [];
  }
  diagnostics.push(...found.map((each) => ({ ...each, message: `In ${folder}: ${each.message}` })));
  return [{ folder, files: original.files, readings: original.readings }];
}

/** What the hosts load from a plugin's files. Throws a `DiagnosticError` when they would refuse it. */
export function readOriginal(
  { files: given, projectRules, twins = [] }: Given,
  entries: JsonObject[],
  diagnostics: Diagnostic[],
): Original {
  const usable = { ...given, files: withUsualCase(shippable(given, diagnostics), diagnostics) };
  let { files, older } = readOlderLayout(usable, diagnostics);
  const isUsual =
    readers.catalogues.includes(files.entry?.file.replace(/^(?:\.\.\/)+/, "") ?? "") ||
    files.files.some(({ path }) => readers.manifests.includes(path));
  const [addedBox, addedFiles = files] = (!isUsual && !projectRules && addedLayout(files, diagnostics)) || [];
  const added = addedBox ? [addedBox] : [];
  files = addedFiles;
  const manifests = files.files.filter(({ path }) => [...readers.manifests, ...added.map(manifestOf)].includes(path));
  if (!manifests.length && !files.entry && !projectRules) files = asBareSkills(files, diagnostics);
  const all = (added.length ? added : projectRules ? [LENIENT_LAYOUT] : readers.layoutsOf(files)).flatMap((layout) =>
    importerOf(layout).read(files),
  );
  const [first, ...others] = all.filter(
    ({ layout, manifest }) => manifest || !manifests.some(({ path }) => path === manifestOf(layout)),
  );
  if (!first && all.length) {
    const problems = all.flatMap((reading) =>
      reading.problems.filter(({ file }) => file === manifestOf(reading.layout)),
    );
    const file = manifests[0]?.path;
    throw new DiagnosticError(
      problems[0] ?? error("json-invalid", "The manifest holds no object.", 'Write { "name": "..." }.', { file }),
    );
  }
  const isEmpty =
    first &&
    !first.manifest &&
    !given.entry &&
    !projectRules?.length &&
    !first.problems.length &&
    !declaresParts(first);
  if (!first || isEmpty) {
    const fix = "Give a folder with a plugin manifest, a marketplace catalogue, a SKILL.md or folders that hold one.";
    throw new DiagnosticError(error("not-a-plugin", `${given.name} holds no plugin.`, fix));
  }
  // A second manifest that cannot be read does not keep the first one's host from loading the plugin.
  for (const { layout, problems } of all.filter((reading) => reading !== first && !others.includes(reading))) {
    const cause = problems.find(({ file }) => file === manifestOf(layout))?.message ?? "It holds no object.";
    diagnostics.push(
      warning("import-left-out", `${manifestOf(layout)} was not read. ${cause}`, "Fix it and import again."),
    );
    files = { ...files, files: files.files.filter(({ path }) => path !== manifestOf(layout)) };
  }
  const unread = addedLayouts(files).filter((box) => !added.includes(box));
  if (unread.length) {
    const message = `${unread.map(manifestOf).join(" and ")} went unread, since the plugin has a ${first.layout} layout too. Only that box has a copy.`;
    const fix = `With ${unread.map((box) => `--host ${ownerOf(box)}`).join(" ")}, import makes such a box from the parts that it did read.`;
    diagnostics.push(note("import-left-out", message, fix));
  }
  const read = twins.flatMap((twin) => readTwin(twin, diagnostics));
  return { files, entries, older, projectRules, twins: read, readings: [first, ...others] };
}
