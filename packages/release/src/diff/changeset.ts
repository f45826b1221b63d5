import fs from "node:fs";
import path from "node:path";
import { DiagnosticError, error } from "@hostpack/core";
import { readJson, writeJson } from "@hostpack/text";
import { fingerprint } from "../record/hash";
import { type Bump, covers } from "./change";
import type { PluginDiff } from "./compare";

/** `changeset version` does not run without a config, and plugins are private packages. */
const CONFIG = { changelog: "@changesets/cli/changelog", privatePackages: { version: true, tag: false } };

/** The nearest `.changeset` folder from the plugin up to the repository's root, or else a new one in `fallback`. */
function findFolder(pluginDir: string, fallback: string): string {
  for (let dir = pluginDir; ; dir = path.dirname(dir)) {
    if (fs.existsSync(path.join(dir, ".changeset"))) return path.join(dir, ".changeset");
    if (fs.existsSync(path.join(dir, ".git")) || dir === path.dirname(dir)) return path.join(fallback, ".changeset");
  }
}

function pendingFor(folder: string, name: string): { bump: Bump; text: string }[] {
  const files = fs.existsSync(folder) ? fs.readdirSync(folder).filter((file) => file.endsWith(".md")) : [];
  return files.flatMap((file) => {
    const text = fs.readFileSync(path.join(folder, file), "utf8");
    const lines = [...text.matchAll(/^\s*["']?([^"'\s:]+)["']?\s*:\s*["']?(major|minor|patch)\b/gm)];
    return lines.filter(([, each]) => each === name).map(([, , bump]) => ({ bump: bump as Bump, text }));
  });
}

/** Names and values come from the source, and must stay text in a changelog. */
function asMarkdown(text: string): string {
  return text.replace(/\p{Cc}/gu, " ").replace(/[\\`*[\]<&]|(?<![a-z\d])_|_(?![a-z\d])/gi, "\\$&");
}

/** Writes what no waiting changeset says yet, and returns the file. It never replaces one. */
export function writeChangeset(plugin: PluginDiff, pluginDir: string, rootDir: string): string | undefined {
  if (plugin.versionFits) return undefined;
  const manifest = path.join(pluginDir, "package.json");
  const file = path.relative(rootDir, manifest).split(path.sep).join("/");
  const { name } = Object(readJson(fs.readFileSync(manifest), file));
  if (typeof name !== "string" || !name) {
    const message = "package.json has no name, by which a changeset could find it.";
    throw new DiagnosticError(error("changeset-unwritable", message, `Add "name": "${plugin.name}".`, { file }));
  }
  const folder = findFolder(pluginDir, rootDir);
  const pending = pendingFor(folder, name);
  const all = plugin.changes.map(({ text }) => asMarkdown(text));
  const unsaid = all.filter((line) => !pending.some(({ text }) => text.includes(line)));
  if (!unsaid.length && pending.some(({ bump }) => covers(bump, plugin.bump))) return undefined;

  // The changelog makes a list item of the first line, and puts the rest under it.
  const [first, ...rest] = unsaid.length ? unsaid : all;
  const body = [first, ...rest.map((line) => `- ${line}`)].join("\n");
  const text = `---\n${JSON.stringify(name)}: ${plugin.bump}\n---\n\n${body}\n`;
  const target = path.join(folder, `${plugin.name}-${fingerprint([text, pending]).slice(0, 8)}.md`);
  fs.mkdirSync(folder, { recursive: true });
  const config = path.join(folder, "config.json");
  if (!fs.existsSync(config)) fs.writeFileSync(config, writeJson(CONFIG));
  fs.writeFileSync(target, text, { flag: "wx" });
  return target;
}
