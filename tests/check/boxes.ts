import { mkdirSync, symlinkSync, writeFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { crc32, deflateSync } from "node:zlib";

export const PLUGIN_SCHEMA = "https://agent-plugins.org/schemas/1.0.0/plugin.schema.json";
export const MCP_SCHEMA = "https://agent-plugins.org/schemas/1.0.0/mcp.schema.json";
export const ROOT = "${CLAUDE_PLUGIN_ROOT}";

/** Text and bytes are written as they are, `{ linkTo }` as a symlink, `{ plain }` with no exec bit, the rest as JSON. */
export type Contents = Record<string, unknown>;

export function writeBox(dir: string, contents: Contents): string {
  mkdirSync(dir, { recursive: true });
  for (const [name, content] of Object.entries(contents)) {
    if (content === undefined) continue;
    const path = join(dir, name);
    const { linkTo, plain } = Object(content) as { linkTo?: string; plain?: string };
    mkdirSync(dirname(path), { recursive: true });
    if (linkTo) symlinkSync(linkTo, path);
    else if (plain) writeFileSync(path, plain);
    else if (content instanceof Uint8Array) writeFileSync(path, content);
    else if (typeof content === "string")
      writeFileSync(path, content, { mode: content.startsWith("#!") ? 0o755 : 0o644 });
    else writeFileSync(path, JSON.stringify(content, null, 2));
  }
  return dir;
}

export function skill(name: string, keys = "", body = "Body\n"): string {
  const description = keys.includes("description:") ? "" : `description: Use when asked about ${name}.\n`;
  return `---\nname: ${name}\n${description}${keys && `${keys}\n`}---\n${body}`;
}

export function hooks(event: string, handler: object, matcher?: string): { hooks: object } {
  return { hooks: { [event]: [{ matcher, hooks: [{ type: "command", ...handler }] }] } };
}

const MANIFEST = { name: "kit", version: "1.0.0", description: "A kit.", author: { name: "Lab" }, license: "MIT" };

export function claude(files: Contents = {}, manifest: object = {}): Contents {
  return { ".claude-plugin/plugin.json": { ...MANIFEST, ...manifest }, ...files };
}

export function codex(files: Contents = {}, manifest: object = {}): Contents {
  return { ".codex-plugin/plugin.json": { ...MANIFEST, ...manifest }, ...files };
}

export function standard(files: Contents = {}, manifest: object = {}): Contents {
  return { "plugin.json": { $schema: PLUGIN_SCHEMA, ...MANIFEST, ...manifest }, ...files };
}

/** One folder for each plugin, and a catalogue for each host that one of them was made for. */
export function marketplace(plugins: Record<string, Contents>, entry: object = {}): Contents {
  const catalogue = (manifests: string[]): object | undefined => {
    const names = Object.keys(plugins).filter((name) => manifests.some((path) => plugins[name]?.[path]));
    const entries = names.map((name) => ({ name, source: `./${name}`, ...entry }));
    return names.length > 0
      ? { name: "lab", description: "Lab.", owner: { name: "Lab" }, plugins: entries }
      : undefined;
  };
  const files = Object.entries(plugins).flatMap(([name, contents]) =>
    Object.entries(contents).map(([path, content]) => [`${name}/${path}`, content]),
  );
  return {
    ".claude-plugin/marketplace.json": catalogue([".claude-plugin/plugin.json"]),
    ".agents/plugins/marketplace.json": catalogue([".codex-plugin/plugin.json", "plugin.json"]),
    ".github/plugin/marketplace.json": catalogue(["plugin.json"]),
    ...Object.fromEntries(files),
  };
}

/** A black PNG. */
export function png(width: number, height: number): Buffer {
  const chunk = (type: string, data: Buffer): Buffer => {
    const body = Buffer.concat([Buffer.from(type), data]);
    return Buffer.concat([uint32(data.length), body, uint32(crc32(body))]);
  };
  return Buffer.concat([
    Buffer.from("89504e470d0a1a0a", "hex"),
    chunk("IHDR", Buffer.concat([uint32(width), uint32(height), Buffer.from([8, 0, 0, 0, 0])])),
    chunk("IDAT", deflateSync(Buffer.alloc((width + 1) * height))),
    chunk("IEND", Buffer.alloc(0)),
  ]);
}

function uint32(value: number): Buffer {
  return Buffer.from(value.toString(16).padStart(8, "0"), "hex");
}
