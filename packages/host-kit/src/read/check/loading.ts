import { posix } from "node:path";
import { type Encoding, encodingOf } from "@hostpack/text";
import { encodingTitle } from "../dialect";
import type { FoundJson, FoundMarkdown, FoundParts, HostView } from "../model";
import { declaredParts } from "../plugin";
import { asText, insidePath } from "../values";
import { atKey, type Report } from "./report";

export function markdownParts(plugin: FoundParts): FoundMarkdown[] {
  const { skills, agents, commands, outputStyles, rules } = plugin;
  return [...skills, ...agents, ...commands, ...outputStyles, ...rules].filter(({ file }) => !file.endsWith(".json"));
}

/** Reports the skills, hooks and servers that the host's reader saw it skip. */
export function checkDropped(
  dropped: Pick<FoundParts, "skills" | "hooks" | "servers">,
  host: string,
  report: Report,
): void {
  const fix = "Correct the cause, or remove it from the plugin.";
  // `checkText` has more to say about an unreadable one.
  for (const { file, name, dropped: reason } of dropped.skills.filter((skill) => skill.dropped !== skill.unreadable)) {
    report.error("skill-dropped", `${host} skips the skill "${name}", because ${reason}.`, fix, { file });
  }
  for (const hook of dropped.hooks) {
    report.error("hook-dropped", `${host} never runs this ${hook.event} hook, because ${hook.dropped}.`, fix, hook);
  }
  for (const server of dropped.servers) {
    report.error(
      "server-dropped",
      `${host} skips the server "${server.name}", because ${server.dropped}.`,
      fix,
      server,
    );
  }
}

/** hostpack reads files as people save them; hosts do not. `takesBom` lists the JSON files that may have one. */
export function checkText(plugin: HostView, host: string, report: Report, takesBom: readonly string[] = []): void {
  const resave = "Save it as UTF-8 with no BOM.";
  const encodingAt = (file: string): Encoding => encodingOf(report.tree.file(file)?.data ?? new Uint8Array());
  const garbled = (file: string): void =>
    report.warning("file-encoding", `The file is not UTF-8, so ${host} garbles its accents.`, resave, { file });

  for (const { file } of [
    ...plugin.hookSources,
    ...plugin.serverSources,
    ...(plugin.manifest ? [plugin.manifest] : []),
  ]) {
    const encoding = encodingAt(file);
    if (encoding === "utf-8" || (encoding === "utf-8 with a BOM" && takesBom.includes(file))) continue;
    if (encoding === "windows-1252") garbled(file);
    else
      report.error(
        "file-encoding",
        `${host} cannot read the file: it is saved as ${encodingTitle(encoding)}.`,
        resave,
        { file },
      );
  }

  for (const part of markdownParts(declaredParts(plugin))) {
    const { file, unreadable, repairs, description, frontmatter } = part;
    const fix = "Start the file with `---`, give each key once, and put text that holds punctuation in double quotes.";
    if (unreadable?.endsWith(encodingTitle(encodingAt(file)))) {
      report.error("file-encoding", `${host} cannot read the file: ${unreadable}.`, resave, { file });
    } else if (unreadable) {
      const place = atKey(part, /^`([^`:]+)/.exec(repairs[0] ?? "")?.[1] ?? "");
      report.error("frontmatter-not-strict", `${host} cannot read the frontmatter: ${unreadable}.`, fix, place);
    } else if (encodingAt(file) === "windows-1252") {
      garbled(file);
    } else if (description && description !== asText(frontmatter.description)?.trim()) {
      const message = `Hosts cut the description short after "${description.slice(-30)}".`;
      report.warning(
        "frontmatter-not-strict",
        message,
        "Put it in double quotes, with no `---` in it.",
        atKey(part, "description"),
      );
    }
  }
}

/** Folders under `skills/` that hold no skill, and two parts of a kind under one name. */
export function checkSkillFolders(plugin: HostView, report: Report): void {
  const { skills, agents } = declaredParts(plugin);
  const paths = report.tree.under("skills");
  const folderOf = (path: string): string => path.split("/", 2).join("/");
  const withSkill = new Set(paths.filter((path) => /\/skill\.md$/i.test(path)).map(folderOf));
  const strays = paths.filter(
    (path) =>
      !withSkill.has(folderOf(path)) &&
      !/^skills\/(?:[._]|readme|(?:shared|common|lib|references|scripts|assets)\/)/i.test(path),
  );
  for (const file of report.tree.file("skills/SKILL.md") ? [] : new Set(strays.map(folderOf))) {
    // A loose file with no frontmatter is a reference that several skills share.
    const isMeantAsSkill =
      report.tree.isFolder(file) ||
      new TextDecoder().decode(report.tree.file(file)?.data.subarray(0, 8)).startsWith("---");
    if (!isMeantAsSkill) continue;
    const fix = `Name the skill's file skills/${posix.basename(file, ".md")}/SKILL.md.`;
    report.warning("skill-file-missing", `${file} is not a skill: hosts look for a folder with a SKILL.md.`, fix, {
      file,
    });
  }
  for (const parts of [skills, agents]) {
    const first = new Map<string, string>();
    for (const part of parts.filter(({ dropped }) => !dropped)) {
      const other = first.get(part.name);
      const message = `${other} has the name "${part.name}" too, so the name cannot tell them apart.`;
      if (other) report.warning("name-repeated", message, "Rename one of them.", atKey(part, "name"));
      else first.set(part.name, part.file);
    }
  }
}

/** What is wrong with a path in a manifest, as a clause. */
export function pathFault({ value }: FoundJson, report: Report): string | undefined {
  if (typeof value !== "string") return undefined;
  if (value.split(/[\\/]/).includes("..")) return `"${value}" holds ..`;
  if (!value.startsWith("./")) return `"${value}" does not start with ./`;
  return report.tree.has(insidePath(value) ?? "") ? undefined : `"${value}" does not exist`;
}

/** Parts that sit beside the manifest in its hidden folder, or under a name that is nearly right. */
export function checkMisplaced(plugin: HostView, places: Record<string, string>, host: string, report: Report): void {
  const loaded = [...markdownParts(plugin), ...plugin.hookSources, ...plugin.serverSources];
  for (const [wrong, right] of Object.entries(places)) {
    const isLoaded = loaded.some(({ file }) => `${file}/`.startsWith(`${wrong}/`));
    if (!report.tree.has(wrong) || report.tree.has(right) || isLoaded) continue;
    report.warning("part-misplaced", `${host} does not look in ${wrong}.`, `Move it to ${right}.`, { file: wrong });
  }
}

/** The usual wrong places for parts, in a layout whose manifest is in `hidden` and whose parts are at `right`. */
export function usualSlips(hidden: string, right: readonly string[]): Record<string, string> {
  const nearly = {
    skill: "skills",
    agent: "agents",
    command: "commands",
    "hook/hooks.json": "hooks/hooks.json",
    "hooks.json": "hooks/hooks.json",
  };
  return Object.fromEntries([
    ...right.map((path) => [`${hidden}/${path}`, path]),
    ...right.map((path) => [path.charAt(0).toUpperCase() + path.slice(1), path]),
    ...Object.entries(nearly).filter(([, path]) => right.includes(path)),
  ]);
}
