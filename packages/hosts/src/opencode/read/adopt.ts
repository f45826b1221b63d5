// Other people write for OpenCode 1.19.5 in a config folder: `opencode.json` and `.opencode/`.
import { posix } from "node:path";
import { type BoxFile, type Diagnostic, type Json, type JsonObject, someOf, warning } from "@hostpack/core";
import { asObject, asText, asTexts, FileTree, type PluginFiles, pruned, slug, without } from "@hostpack/host-kit/read";
import { decodeText, readJsonc, writeJson, writeMarkdown } from "@hostpack/text";
import { MANIFEST, SERVERS_FILE } from "../layout";

const CONFIG = /^(\.opencode\/)?opencode\.jsonc?$/;
const CONFIG_KEYS = ["$schema", "agent", "command", "mcp", "instructions"];
const MANIFEST_KEYS = ["name", "version", "description", "author", "homepage", "repository", "license", "keywords"];
/** The tools that a Markdown agent can name, by the permission that OpenCode has for each. */
const WRITTEN_TOOLS = {
  read: "Read",
  grep: "Grep",
  glob: "Glob",
  bash: "Bash",
  edit: "Edit, Write",
  webfetch: "WebFetch",
  websearch: "WebSearch",
  skill: "Skill",
  task: "Task",
};

function entriesOf(value: Json | undefined): [string, JsonObject][] {
  return Object.entries(asObject(value) ?? {}).map(([name, entry]) => [name, asObject(entry) ?? {}]);
}

/** An agent that is refused any tool gets a list of the others. So that it gains nothing, a narrower rule refuses the whole tool. */
function agentTools({ tools, permission }: JsonObject): Json | undefined {
  const rules = { ...asObject(tools), ...(asObject(permission) ?? { "*": permission }) };
  const isRefusal = (rule: Json | undefined): boolean =>
    rule === false || rule === "deny" || Object.values(asObject(rule) ?? {}).some(isRefusal);
  if (!isRefusal(rules)) return undefined;
  const isRefused = (name: string): boolean =>
    isRefusal(rules[name] ?? rules["*"]) || (name === "edit" && isRefusal(rules.write));
  const granted = Object.entries(WRITTEN_TOOLS).flatMap(([name, written]) => (isRefused(name) ? [] : written));
  return granted.length ? granted.join(", ") : [];
}

function serverEntry({ type, command, environment, url, headers }: JsonObject): JsonObject {
  const [program, ...args] = asTexts(command);
  const entry = type === "remote" ? { url, headers } : { command: program, args, env: environment };
  return JSON.parse(JSON.stringify(entry).replace(/\{env:(\w+)\}/g, "$${$1}"));
}

class Adoption {
  readonly parts = new Map<string, BoxFile>();
  readonly used = new Set<string>();
  readonly servers: JsonObject = {};

  constructor(
    private readonly tree: FileTree,
    private readonly diagnostics: Diagnostic[],
  ) {}

  add(path: string, text: string): void {
    this.parts.set(path, { path, data: Buffer.from(text), executable: false });
  }

  leaveOut(what: string, names: readonly string[], fix: string): void {
    if (names.length) this.diagnostics.push(warning("import-left-out", `${what}: ${someOf(names)}.`, fix));
  }

  /** A file that a config names, from that config's folder. */
  private take(config: string, written: string): string | undefined {
    const file = this.tree.file(posix.join(posix.dirname(config), written));
    if (file) this.used.add(file.path);
    return file && decodeText(file.data, file.path);
  }

  addProse(kind: string, name: string, fields: JsonObject, body: string): void {
    if (fields.disable === true) return;
    const [isAgent, { description, model }] = [kind === "agent", fields];
    const kept = isAgent ? { description, model, tools: agentTools(fields) } : { description };
    // OpenCode counts a command's arguments from 1.
    const text = isAgent ? body : body.replace(/\$([1-9]\d*)/g, (_whole, place) => `$ARGUMENTS[${place - 1}]`);
    this.add(`${kind}s/${name}.md`, writeMarkdown(pruned(kept) ?? {}, text));
    const lost = Object.keys(without(fields, [...Object.keys(kept), "name", "disable"]));
    this.leaveOut(
      `The ${kind} ${name} no longer has these options`,
      lost.filter((key) => key !== "mode" || fields.mode !== "subagent"),
      isAgent ? "It is a subagent now. Check the tools in its frontmatter." : "Say it in the command's text.",
    );
  }

  addConfig(file: string): void {
    const config = asObject(readJsonc((this.tree.file(file) as BoxFile).data, file) as Json) ?? {};
    const filled = (text: Json | undefined): string =>
      (asText(text) ?? "").replace(/\{file:(.+?)\}/g, (whole, path) => this.take(file, path) ?? whole);
    const lost = Object.keys(without(config, CONFIG_KEYS));
    for (const [kind, key] of Object.entries({ agent: "prompt", command: "template" })) {
      for (const [name, fields] of entriesOf(config[kind])) {
        // Without a text it only adjusts one of OpenCode's own.
        if (!fields[key]) lost.push(`${kind}.${name}`);
        else this.addProse(kind, name.split("/").map(slug).join("/"), without(fields, [key]), filled(fields[key]));
      }
    }
    for (const [name, entry] of entriesOf(config.mcp)) {
      if (entry.enabled === false || !entry.type) lost.push(`mcp.${name}`);
      else {
        this.servers[name] = serverEntry(entry);
        const rest = without(entry, ["type", "command", "environment", "url", "headers", "enabled"]);
        lost.push(...Object.keys(rest).map((key) => `mcp.${name}.${key}`));
      }
    }
    for (const path of asTexts(config.instructions)) {
      const [text, name] = [this.take(file, path), slug(path.replace(/\.\w+$/, "")) || "instructions"];
      if (text === undefined) lost.push(`the instructions ${path}`);
      else this.add(`rules/${name}.md`, writeMarkdown({ apply: "always" }, text));
    }
    this.used.add(file);
    this.leaveOut(`This was not taken from ${file}`, lost, "Users who want it keep it in their own config.");
  }
}

/** The files in the layout of the box. Nothing if they hold nothing that is written for OpenCode. */
export function adopt(given: PluginFiles, diagnostics: Diagnostic[]): PluginFiles | undefined {
  const tree = new FileTree(given);
  const found: Diagnostic[] = [];
  const adoption = new Adoption(tree, found);
  const paths = given.files.map(({ path }) => path);
  const configs = paths.filter((path) => CONFIG.test(path)).sort((a, b) => a.length - b.length);
  for (const config of configs) adoption.addConfig(config);
  // A user's own config folder has the parts beside the config.
  const folder = `^${configs.some((path) => !path.includes("/")) && !tree.has(".opencode") ? "" : "\\.opencode/"}`;
  for (const file of given.files.filter(({ path }) => !adoption.used.has(path))) {
    const [, kind, rest = ""] = new RegExp(`${folder}(agent|command|skill)s?/(.+)`).exec(file.path) ?? [];
    const markdown = kind && kind !== "skill" && rest.endsWith(".md") ? tree.markdown(file.path) : undefined;
    if (kind === "skill") adoption.parts.set(`skills/${rest}`, { ...file, path: `skills/${rest}` });
    else if (kind && markdown) adoption.addProse(kind, rest.slice(0, -3), markdown.frontmatter, markdown.body);
    else continue;
    adoption.used.add(file.path);
  }
  if (Object.keys(adoption.servers).length) adoption.add(SERVERS_FILE, writeJson({ mcpServers: adoption.servers }));

  const manifest = asObject(tree.json(MANIFEST)?.value) ?? {};
  const isPackage = /"(@opencode(-ai)?\/plugin|opencode-plugin)"/.test(JSON.stringify(manifest));
  const code = paths.filter((path) => new RegExp(`${folder}(plugin|tool)s?/.+\\.[cm]?[jt]s$`).test(path));
  if (isPackage) code.push(asText(manifest.main) ?? "the package's own");
  // Skills that only lie beside such code are imported as bare skills.
  if (!adoption.parts.size && (!code.length || paths.some((path) => path.endsWith("SKILL.md")))) return undefined;
  adoption.leaveOut(
    "This code calls OpenCode's plugin API, so no host will run it",
    [...new Set(code)],
    "Write its hooks with defineHook, and its tools with defineTool.",
  );
  const facts = Object.fromEntries(MANIFEST_KEYS.map((key) => [key, manifest[key]]));
  adoption.add(MANIFEST, writeJson({ ...facts, name: asText(facts.name)?.replace(/^@.*\//, "") ?? given.name }));
  diagnostics.push(...found);
  const others = given.files.filter(({ path }) => !adoption.used.has(path) && !adoption.parts.has(path));
  return { ...given, files: [...others, ...adoption.parts.values()] };
}
