// Holds each file of an original against the claude box by its path, without the importer's idea of what is a part.
import fs from "node:fs";
import path from "node:path";
import { isDeepStrictEqual } from "node:util";
import { readMarkdown } from "../../packages/text/src/frontmatter";
import type { Subject } from "./subject";

type Fields = Record<string, unknown>;

function filesBelow(dir: string, folder = ""): string[] {
  return fs.readdirSync(path.join(dir, folder)).flatMap((name) => {
    const file = path.posix.join(folder, name);
    const stats = name === ".git" ? undefined : fs.statSync(path.join(dir, file), { throwIfNoEntry: false });
    return stats?.isDirectory() ? filesBelow(dir, file) : stats ? [file] : [];
  });
}

/** The build spells out a name, trims a description, and leaves out a flag that has its default value. */
function markdownMeaning(data: Buffer, file: string): unknown {
  const { frontmatter, body } = readMarkdown(data, file);
  const name = path.posix.basename(file.replace(/(\/SKILL)?\.md$/, ""));
  const keys = { name, "user-invocable": true, "disable-model-invocation": false, ...frontmatter };
  return { ...keys, description: `${frontmatter.description ?? ""}`.trim(), body };
}

/** One entry a handler, with the host's default timeout spelled out. */
function hooksMeaning({ hooks }: Fields): unknown {
  const handlers = Object.entries(hooks as Record<string, { matcher?: string; hooks: Fields[] }[]>).flatMap(
    ([event, groups]) =>
      groups.flatMap(({ matcher = "", hooks }) => hooks.map((each) => ({ event, matcher, timeout: 600, ...each }))),
  );
  return new Set(handlers);
}

function serversMeaning(file: Fields): unknown {
  const servers = Object.entries((file.mcpServers ?? file) as Record<string, Fields>);
  return new Map(servers.map(([name, server]) => [name, { type: "stdio", args: [], env: {}, ...server }]));
}

function meaning(data: Buffer, file: string): unknown {
  if (file.endsWith(".md")) return markdownMeaning(data, file);
  if (file === "hooks/hooks.json") return hooksMeaning(JSON.parse(`${data}`));
  return file === ".mcp.json" ? serversMeaning(JSON.parse(`${data}`)) : data;
}

function fateOf({ original, source, dist, name }: Subject, file: string): string | undefined {
  if (/^(?:\.(?:claude|codex)-plugin\/plugin|(?:.*\/)?marketplace)\.json$/.test(file)) return "manifest";
  const [before, after] = [path.join(original, file), path.join(dist, "claude", name, file)];
  if (!fs.existsSync(after)) {
    const aside = path.join(source, "native/_unused", file.replace(/^\.(?=git\w+$)/, "_"));
    return fs.existsSync(aside) ? "set aside" : undefined;
  }
  const [a, b] = [fs.readFileSync(before), fs.readFileSync(after)];
  if (a.equals(b)) return fs.statSync(before).mode & ~fs.statSync(after).mode & 0o100 ? undefined : "same bytes";
  return isDeepStrictEqual(meaning(a, file), meaning(b, file)) ? "same meaning" : undefined;
}

export function compareFiles(subject: Subject): { counts: Map<string, number>; faults: string[] } {
  const [counts, faults] = [new Map<string, number>(), [] as string[]];
  for (const file of filesBelow(subject.original)) {
    const fate = fateOf(subject, file);
    if (fate) counts.set(fate, (counts.get(fate) ?? 0) + 1);
    else faults.push(`${file} is not at its path in the box, or differs there`);
  }
  return { counts, faults };
}
