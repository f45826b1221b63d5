import {
  type BoxFile,
  type Diagnostic,
  type DiagnosticCode,
  error,
  isScopedTo,
  type JsonObject,
  note,
  type Plugin,
  type Support,
  type SupportEntry,
  warning,
} from "@hostpack/core";
import type { Box, HookProgram, PackedBox } from "../box";
import type { Host } from "../host";
import { writeJson } from "../text/json";

/** What a support entry is about. */
export interface Subject {
  kind: SupportEntry["kind"];
  name: string;
  file: string;
}

export interface SupportOptions {
  /** The option that it is about, when not the whole part. */
  option?: string;
  /** The part is of no use without it, so the author must scope it. */
  essential?: boolean;
}

function scopeToBox(plugin: Plugin, box: Box): Plugin {
  const inBox = (part: { hosts?: Plugin["hooks"][number]["hosts"] }): boolean => isScopedTo(box.readers[0].name, part);
  const servers = Object.entries(plugin.mcpServers).filter(([, server]) => isScopedTo(box.readers[0].name, server));
  return {
    ...plugin,
    skills: plugin.skills.filter(inBox),
    agents: plugin.agents.filter(inBox),
    commands: plugin.commands.filter(inBox),
    tools: plugin.tools.filter(inBox),
    bins: plugin.bins.filter(inBox),
    // Each reader has a hooks file of its own.
    hooks: plugin.hooks.filter((hook) => box.readers.some((host) => isScopedTo(host.name, hook))),
    mcpServers: Object.fromEntries(servers),
  };
}

/** One plugin on its way into one box: the files so far, and what there is to say about them. */
export class Packing implements PackedBox {
  readonly plugin: Plugin;
  readonly files: BoxFile[] = [];
  readonly hookPrograms: HookProgram[] = [];
  readonly namedFiles: PackedBox["namedFiles"] = [];
  readonly support: SupportEntry[] = [];
  readonly diagnostics: Diagnostic[] = [];

  constructor(
    /** With all its parts, also those scoped out of this box. */
    readonly wholePlugin: Plugin,
    readonly box: Box,
  ) {
    this.plugin = scopeToBox(wholePlugin, box);
  }

  get hasServer(): boolean {
    return this.plugin.tools.length > 0 || this.hookPrograms.some(({ resident }) => resident);
  }

  addText(path: string, text: string, source?: string): void {
    this.files.push({ path, data: Buffer.from(text), executable: false, ...(source ? { source } : {}) });
  }

  addJson(path: string, value: JsonObject): void {
    this.addText(path, writeJson(value));
  }

  error(code: DiagnosticCode, file: string, message: string, fix: string): void {
    this.diagnostics.push(error(code, message, fix, { file, boxes: [this.box.name] }));
  }

  warn(code: DiagnosticCode, file: string, message: string, fix: string): void {
    this.diagnostics.push(warning(code, message, fix, { file, boxes: [this.box.name] }));
  }

  note(code: DiagnosticCode, file: string, message: string, fix: string): void {
    this.diagnostics.push(note(code, message, fix, { file, boxes: [this.box.name] }));
  }

  /** Records how `host` takes something from this box, and says so unless it is simply native. */
  report(host: Host, subject: Subject, support: Support, { option, essential }: SupportOptions = {}): void {
    const { kind, name, file } = subject;
    this.support.push({ ...support, host: host.name, kind, name, ...(option ? { option } : {}) });
    if (!support.detail) return;
    const part = kind === "settings" ? "settings" : `the ${kind} ${name}`;
    const what = option ? `${option} of ${part}` : part;
    if (support.level !== "unsupported") {
      const [code, verb] =
        support.level === "native"
          ? (["support-differs", "differs on"] as const)
          : (["support-emulated", "emulates"] as const);
      this.note(code, file, `${host.title} ${verb} ${what}: ${support.detail}.`, "Nothing to do.");
      return;
    }
    const message = `${host.title} does not support ${what}: ${support.detail}.`;
    const others = `hosts: [...] without "${host.name}"`;
    // A hook's gaps are the host's wherever it reads; any other gap outside a host's own box is only the box's.
    if (host.box !== this.box.name && kind !== "hook") {
      this.note("support-missing", file, message, `${host.title} users should install the ${host.box} box.`);
    } else if (essential)
      this.error("support-missing", file, message, `Remove it, or scope the ${kind} with ${others}.`);
    else this.warn("support-missing", file, message, `If that matters, scope the ${kind} with ${others}.`);
  }

  reportToReaders(subject: Subject, support: Support, options?: SupportOptions): void {
    for (const host of this.box.readers) this.report(host, subject, support, options);
  }
}

export function packBox(plugin: Plugin, box: Box): PackedBox {
  const packing = new Packing(plugin, box);
  box.pack(packing);
  return packing;
}
