import { posix } from "node:path";
import { someOf } from "@hostpack/core";
import type { FoundMarkdown, HostView } from "@hostpack/host-kit/read";
import {
  asObject,
  asText,
  type BodyLine,
  bodyLines,
  child,
  type HostChecks,
  insidePath,
  isInstruction,
  items,
  type Report,
  suggest,
} from "@hostpack/host-kit/read";

const LINK = /\]\(<?([^()\s<>#?]+\.[A-Za-z]\w{0,4})>?(?:[#?\s][^()]*)?\)/g;
const VARIABLE_PATH = /\$\{\w*(PLUGIN_ROOT|SKILL_DIR)\}"?\/([\w./-]+\.[A-Za-z]\w{0,4})(?![\w./*<{$-]*[\w/*<{$])/g;
const SIDE_FILE =
  /(?<=^|[\s`"])(?:\.\/)?((references|assets|scripts)\/[\w./-]+\.[A-Za-z]\w{0,4})(?=$|[\s`"]|[.,:;)](?:\s|$))/g;
const SAMPLE = /\b(?:e\.g\.|examples?\b|for instance|such as|would be)/i;

/** Files that a skill, command or agent tells the model to open or run. */
export function checkLinkedFiles(plugin: HostView, report: Report): void {
  const sideFiles = new Set(
    plugin.skills.flatMap(({ folder }) => report.tree.under(folder).map((path) => path.slice(folder.length + 1))),
  );
  for (const part of [...plugin.skills, ...plugin.commands, ...plugin.agents]) {
    const folder = "folder" in part ? String(part.folder) : undefined;
    const missing = new Map<string, number>();
    // The files of an inline command have had their own finding.
    const judged = report.diagnostics.filter(({ code, file }) => code === "script-missing" && file === part.file);
    for (const line of bodyLines(part).filter(
      (each) => isInstruction(each) && !judged.some(({ line }) => line === each.line),
    )) {
      for (const [written, path] of namedFiles(line, folder, report)) {
        // Prose often gives a path from the plugin's root, or from a skill that it has just named.
        const isElsewhere = !written.startsWith(".") && (report.tree.has(written) || sideFiles.has(written));
        const exists = isElsewhere || report.tree.has(insidePath(path) ?? "");
        if (!exists && !missing.has(written)) missing.set(written, line.line);
      }
    }
    const [first] = missing.values();
    if (first === undefined) continue;
    const names = [...missing.keys()];
    const listed = someOf(names, 5);
    report.warning("link-broken", `It names ${listed}, which the plugin lacks.`, "Add the file, or correct the path.", {
      file: part.file,
      line: first,
    });
  }
}

/** Each path as written, with where it leads in the plugin. A relative path means something only in a skill. */
function* namedFiles(
  { text, fence }: BodyLine,
  folder: string | undefined,
  { tree }: Report,
): Generator<[string, string]> {
  if (!text.includes(".")) return;
  for (const [, variable, path = ""] of SAMPLE.test(text) || fence === "" ? [] : text.matchAll(VARIABLE_PATH)) {
    const base = variable === "SKILL_DIR" ? folder : ".";
    if (base !== undefined) yield [`./${path}`, posix.join(base, path)];
  }
  if (folder === undefined) return;
  for (const [, path = ""] of fence === undefined ? text.replace(/`[^`]*`/g, "").matchAll(LINK) : []) {
    if (!/^\/|^www\.|[:${}*[]/.test(path)) yield [path, posix.join(folder, path.replaceAll("%20", " "))];
  }
  for (const [, path = "", top = ""] of SAMPLE.test(text) || fence === "" ? [] : text.matchAll(SIDE_FILE)) {
    // With no such folder in the skill, `scripts/build.sh` may well be the user's.
    if ((top === "references" && fence === undefined) || tree.isFolder(posix.join(folder, top)))
      yield [path, posix.join(folder, path)];
  }
}

/** Names of the plugin's own tools, where the box lists them. */
export function checkNamedTools(plugin: HostView, { toolPrefix }: HostChecks, report: Report): void {
  const listed = items(child(report.tree.json("server/tools.json"), "tools"));
  const tools = listed.flatMap(({ value }) => asText(asObject(value)?.name) ?? []);
  const server = plugin.servers.find(({ args }) => args.some((arg) => /(?:^|\/)server\/[^/]+$/.test(arg)));
  if (server) checkToolsExist(plugin, toolPrefix(plugin.name, server.name), tools, report);
}

/** Each name with this prefix, in text or in a matcher, must be one of `tools`. */
export function checkToolsExist(plugin: HostView, prefix: string, tools: readonly string[], report: Report): void {
  // A prefix such as `stamp-` is too like ordinary words to be searched for.
  if (!prefix.startsWith("mcp__") || tools.length === 0) return;

  const spelled = (name: string): string => name.replace(/\W/g, "_");
  const known = new Set(tools.map(spelled));
  const textOf = ({ frontmatter, body }: FoundMarkdown): string => `${JSON.stringify(frontmatter)}\n${body}`;
  const users = [
    ...[...plugin.skills, ...plugin.commands, ...plugin.agents].map((part) => ({
      file: part.file,
      text: textOf(part),
    })),
    ...plugin.hooks.map(({ file, matcher = "" }) => ({ file, text: matcher })),
  ];
  for (const { file, text } of users) {
    for (const after of text.split(prefix).slice(1)) {
      const [, name, pattern] = /^([\w-]+)(\.?\*|\.\+|[([])?/.exec(after) ?? [];
      if (name === undefined || pattern || known.has(spelled(name))) continue;
      report.warning(
        "tool-missing",
        `It names the tool ${name}, which the plugin's server lacks.`,
        suggest(name, tools, "Add the tool, or correct the name."),
        { file },
      );
    }
  }
}
