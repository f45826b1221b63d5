import {
  type BoxFile,
  type Hook,
  isScopedTo,
  NATIVE,
  type Origin,
  PART_KINDS,
  type Part,
  type Plugin,
  partsOf,
  unsupported,
  withParts,
} from "@hostpack/core";
import { writeJson } from "@hostpack/text";
import type { Host } from "../adapter";
import type { BoxShare, LoadedBox, PackedBox } from "../box";
import { translateMarkdown } from "../translate/translate";
import { notePluginFiles } from "./hooks";
import { Packing, type SupportSubject } from "./packing";
import { bridged } from "./scripts";

function shareOf({ adapter, box: own }: Host, box: LoadedBox): BoxShare {
  return own === box.name ? adapter.box : (adapter.alsoJoins as BoxShare);
}

/** The hosts whose scope decides whether a part is in the box. Each reader has hooks of its own; the rest is shared. */
export function hostsDeciding(box: LoadedBox, { kind }: Pick<Part, "kind">): readonly Host[] {
  return kind === "hook" ? box.readers : box.readers.slice(0, 1);
}

function scopeToBox(plugin: Plugin, box: LoadedBox): Plugin {
  const takes = (host: Host, part: Part): boolean =>
    isScopedTo(host.name, part) && !!shareOf(host, box).emit[part.kind];
  const servers = Object.entries(plugin.mcpServers).filter(([, server]) => isScopedTo(box.readers[0].name, server));
  const scoped = withParts(plugin, (part) => hostsDeciding(box, part).some((host) => takes(host, part)));
  return { ...scoped, mcpServers: Object.fromEntries(servers) };
}

/** Whatever an emitter says nothing about is native. Whatever has no emitter is unsupported. */
function emitOrReport(packing: Packing, subjects: readonly SupportSubject[], emit: (() => void) | undefined): void {
  if (!subjects.length) return;
  const start = packing.support.length;
  emit?.();
  const whole = packing.support.slice(start).filter(({ host, option }) => host === packing.host.name && !option);
  const reported = new Set(whole.map(({ name }) => name));
  for (const subject of subjects.filter(({ name }) => !reported.has(name))) {
    const { kind } = subject;
    const gap = unsupported(`it reads no ${kind === "settings" ? kind : `${kind}s`} from this box`);
    const options = { essential: kind === "hook" || kind === "tool", expected: packing.box.serverOnly };
    packing.report(subject, emit ? NATIVE : gap, options);
  }
}

function packShare(packing: Packing, { emit, finish }: BoxShare): void {
  const { plugin, wholePlugin, box, host } = packing;
  for (const kind of PART_KINDS) {
    const parts = hostsDeciding(box, { kind }).includes(host)
      ? (wholePlugin[`${kind}s`] as Part[]).filter((part) => isScopedTo(host.name, part))
      : plugin[`${kind}s`];
    const emitter = emit[kind] as ((parts: Part[], packing: Packing) => void) | undefined;
    const asHere = (part: Part): Part[] => (part.kind === "hook" ? bridged(packing, part as Hook) : [part]);
    emitOrReport(packing, parts, emitter && (() => emitter(parts.flatMap(asHere), packing)));
  }

  const file = plugin.configFile;
  if (host.notRun) {
    const message = `Nothing in this box has been run in ${host.title}: ${host.notRun}.`;
    packing.note("support-untested", file, message, "Try the plugin there before you rely on it.");
  }
  for (const [name, server] of Object.entries(plugin.mcpServers)) {
    const subject: SupportSubject = { kind: "server", name, file };
    const add = (): void => {
      const entry = emit.server?.(server, packing, subject);
      if (!entry) return;
      packing.servers[name] = entry;
      if (server.url === undefined)
        for (const word of [server.command, ...(server.args ?? [])]) notePluginFiles(packing, `"${word}"`, file);
    };
    emitOrReport(packing, [subject], emit.server && add);
  }
  const settings: SupportSubject = { kind: "settings", name: plugin.name, file };
  if (Object.keys(plugin.settings).length)
    emitOrReport(packing, [settings], emit.settings && (() => emit.settings?.(settings, packing)));
  finish?.(packing);
}

function originsIn(packing: Packing, value: unknown, path: Origin["path"] = []): Origin[] {
  if (typeof value !== "object" || value === null) return [];
  const marked = packing.origins.get(value);
  if (marked) return marked.map((origin) => ({ ...origin, path }));
  return Object.entries(value).flatMap(([key, inner]) =>
    originsIn(packing, inner, [...path, Array.isArray(value) ? Number(key) : key]),
  );
}

/** Runs the emitters of each host that reads the box. */
export function packBox(written: Plugin, box: LoadedBox, knownHosts: readonly Host[]): PackedBox {
  const { plugin, diagnostics } = translateMarkdown(written, box, knownHosts);
  const packing = new Packing(scopeToBox(plugin, box), plugin, box, knownHosts);
  const inBox = new Set(partsOf(packing.plugin).map(({ file }) => file));
  packing.diagnostics.push(...diagnostics.filter(({ file = "" }) => inBox.has(file)));
  for (const host of box.readers) {
    packing.host = host;
    packShare(packing, shareOf(host, box));
  }
  // At a branch's root nothing else keeps a user's `core.autocrlf` from changing the files.
  if (box.ownBranch) packing.addText(".gitattributes", "* -text\n");
  for (const [path, value] of packing.json) {
    const file: BoxFile = { path, data: Buffer.from(writeJson(value)), executable: false };
    packing.files.push({ ...file, origins: originsIn(packing, value) });
  }
  return packing;
}
