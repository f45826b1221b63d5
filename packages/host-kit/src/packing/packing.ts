import {
  type BoxFile,
  type Diagnostic,
  type DiagnosticCode,
  error,
  type GeneratedJob,
  type Hook,
  type JsonObject,
  note,
  type Origin,
  type Part,
  type Plugin,
  type Support,
  type SupportEntry,
  servedParts,
  warning,
} from "@hostpack/core";
import type { Host } from "../adapter";
import type { HookProgram, LoadedBox, PackedBox } from "../box";
import { addSessionHook } from "./state";

/** What a support entry is about. */
export interface SupportSubject {
  kind: SupportEntry["kind"];
  name: string;
  file: string;
}

export interface SupportOptions {
  /** The option that it is about, when not the whole part. */
  option?: string;
  /** The part is of no use without it, so the author must leave this host out of its `hosts`. */
  essential?: boolean;
  /** The author can do nothing about it, or need not, so a gap is only a note. */
  expected?: boolean;
  /** It holds for every host that reads the box, and not only for `packing.host`. */
  everyReader?: boolean;
}

/** One plugin on its way into one box: the files so far, and what there is to say about them. */
export class Packing implements PackedBox {
  /** The host whose emitters are running. */
  host: Host;
  readonly files: BoxFile[] = [];
  /** The JSON files so far, by path. A host that joins the box may add to them. */
  readonly json = new Map<string, JsonObject>();
  /** What the `server` emitter returned, by the server's name. */
  readonly servers: JsonObject = {};
  readonly origins = new Map<unknown, Omit<Origin, "path">[]>();
  /** The hooks behind each hook that `placeHooks` has made of several. */
  readonly joined = new Map<Part, readonly Part[]>();
  readonly hookPrograms: HookProgram[] = [];
  readonly inProcessHooks: PackedBox["inProcessHooks"] = [];
  readonly entryModules: PackedBox["entryModules"] = [];
  readonly namedFiles: PackedBox["namedFiles"] = [];
  readonly support: SupportEntry[] = [];
  readonly judged: PackedBox["judged"] = [];
  readonly diagnostics: Diagnostic[] = [];

  constructor(
    /** With only the parts that go into this box. */
    readonly plugin: Plugin,
    readonly wholePlugin: Plugin,
    readonly box: LoadedBox,
    /** Every host that the project knows. */
    readonly knownHosts: readonly Host[],
  ) {
    // Other boxes are made from the same plugin, and must not get the hooks that are added for this one.
    this.wholePlugin = { ...wholePlugin, hooks: [...wholePlugin.hooks] };
    this.host = box.readers[0];
    addSessionHook(this);
  }

  get hasServer(): boolean {
    return servedParts(this.plugin).length > 0 || this.hookPrograms.some(({ resident }) => resident);
  }

  /** `source` is the author's file that it was made from. */
  addText(path: string, text: string, source?: string): void {
    this.files.push({ path, data: Buffer.from(text), executable: false, ...(source ? { source } : {}) });
  }

  addJson(path: string, value: JsonObject): void {
    this.json.set(path, value);
  }

  /** Adds a hook of hostpack's own, which the host's hook emitter then gets. No author's hook has a name that starts with an underscore. */
  addHook(name: `_${string}`, event: string, generated: GeneratedJob, tools?: Hook["tools"]): void {
    const options = { timeoutSeconds: 10, onError: "ignore", resident: false, repeat: false } as const;
    const file = this.plugin.configFile;
    const part = { kind: "hook", name, file, blocks: {}, hosts: [this.host.name] } satisfies Part;
    this.wholePlugin.hooks.push({ ...part, event, tools, generated, results: [], ...options });
  }

  /** Marks an entry of a JSON file as made from these parts, so that `check`, `inspect` and tests can trace it. */
  madeFrom<Entry extends object>(parts: readonly Part[], entry: Entry): Entry {
    this.origins.set(
      entry,
      parts.flatMap((part) => this.joined.get(part) ?? part).map(({ kind, name }) => ({ kind, name })),
    );
    return entry;
  }

  /** Keeps `check` from repeating, under `code`, what the build has judged about one of the author's files. */
  covers(code: DiagnosticCode, file: string): void {
    this.judged.push({ file, code });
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

  /** Records how the host supports something from this box, and tells the author unless it is simply native. */
  report(subject: SupportSubject, support: Support, options: SupportOptions = {}): void {
    // The author is told about the part that such a hook serves.
    if ((subject as Hook).generated) return;
    for (const host of options.everyReader ? this.box.readers : [this.host])
      this.reportFor(host, subject, support, options);
  }

  private reportFor(
    host: Host,
    subject: SupportSubject,
    support: Support,
    { option, essential, expected }: SupportOptions,
  ): void {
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
    // What a host's hooks lack, they lack in every box. Any other gap in a box that the host only joins can be avoided
    // by installing its own box.
    if (host.box !== this.box.name && kind !== "hook") {
      this.note("support-missing", file, message, `${host.title} users should install the ${host.box} box.`);
    } else if (expected) this.note("support-missing", file, message, "Nothing to do.");
    else if (essential) this.error("support-missing", file, message, `Remove it, or scope the ${kind} with ${others}.`);
    else this.warn("support-missing", file, message, `If that matters, scope the ${kind} with ${others}.`);
  }
}
