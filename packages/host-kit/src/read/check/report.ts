import type { Origin } from "@hostpack/core";
import {
  type BoxName,
  type Diagnostic,
  type DiagnosticCode,
  error,
  type Location,
  note,
  originsAt,
  type Severity,
  warning,
} from "@hostpack/core";
import { decodeText, jsonLines } from "@hostpack/text";
import { distance } from "fastest-levenshtein";
import type { Catalogue, FoundHook, FoundJson, FoundMarkdown, HostView, JsonPath } from "../model";
import type { FileTree } from "../tree";
import { members } from "../values";

/** What one host asks of a plugin and of a catalogue. */
export interface HostChecks {
  install(plugin: HostView, report: Report): void;
  /** What its public directory asks on top. */
  directory?(plugin: HostView, report: Report): void;
  catalogue?(catalogue: Catalogue, report: Report): void;
  /** Why it cannot install this plugin from an entry of that name: a sentence. */
  entryFault?(entryName: string, plugin: HostView | undefined): string | undefined;
  /** The prefix that the host puts before a tool's own name. Two servers with the same prefix clash. */
  toolPrefix(plugin: string, server: string): string;
  /** Variables that look like its own, and that it does not set for a hook. */
  unsetVariables?: RegExp;
  /** Whether this hook can block, but does not when it exits with 1. */
  blocksOnlyOnExit2?(hook: FoundHook): boolean;
  /** Whether it waits for a hook's stdout and stderr to close, even after the hook has exited. */
  waitsForHookPipes?: boolean;
  /** In place of `maxContextLength`: this hook's cap, and what the model sees past it, such as "a preview". */
  contextCap?(hook: FoundHook): { length: number; shown: string } | undefined;
  /** For `check --run`: a hook's timeout, where that is not its `timeout` in seconds. */
  timeoutSeconds?(hook: FoundHook): number;
  /** For `check --run`: the values of the manifest's settings before the user gives any. */
  settingDefaults?(plugin: HostView): Record<string, string>;
}

/** A line, or a value in a JSON file. */
export interface Place {
  file?: string;
  line?: number;
  path?: JsonPath;
}

/** A Zod schema, described by what is used of it, so that an adapter need not install Zod. */
export interface Shape {
  safeParse(
    value: unknown,
    options: { reportInput: true },
  ): { error?: { issues: readonly { path: readonly PropertyKey[]; message: string; input?: unknown }[] } };
}

/** Collects findings about one set of files, and turns JSON paths into lines. */
export class Report {
  readonly diagnostics: Diagnostic[] = [];
  /** In a planned box: the part behind each finding about generated JSON. */
  readonly origins = new Map<Diagnostic, Origin>();
  private readonly locators = new Map<string, (path: JsonPath) => number>();

  constructor(
    readonly tree: FileTree,
    private readonly boxes: readonly BoxName[],
  ) {}

  error(code: DiagnosticCode, message: string, fix: string, place?: Place): void {
    this.add(error(code, message, fix, this.locate(place)), place);
  }

  warning(code: DiagnosticCode, message: string, fix: string, place?: Place): void {
    this.add(warning(code, message, fix, this.locate(place)), place);
  }

  note(code: DiagnosticCode, message: string, fix: string, place?: Place): void {
    this.add(note(code, message, fix, this.locate(place)), place);
  }

  /** A finding for each way in which a value misses its schema. `refusal` opens the sentence. */
  shape(code: DiagnosticCode, found: FoundJson, schema: Shape, refusal: string, severity: Severity = "error"): boolean {
    const issues = schema.safeParse(found.value, { reportInput: true }).error?.issues ?? [];
    for (const issue of issues) {
      const path = [...found.path, ...(issue.path as JsonPath)];
      const subject = path.length > 0 ? `"${path.join(".")}"` : "the file";
      const place = { file: found.file, path };
      if (issue.input === undefined) this[severity](code, `${refusal}: ${subject} is missing.`, "Add it.", place);
      else this[severity](code, `${refusal}: ${subject} is not valid.`, `${sentence(issue.message)}.`, place);
    }
    return issues.length === 0;
  }

  /** A warning for each key that `reader` does not know. */
  unknownKeys(code: DiagnosticCode, found: FoundJson, known: readonly string[], reader: string): void {
    for (const [key, member] of members(found)) {
      if (!known.includes(key))
        this.warning(code, `${reader} ignores the key "${key}".`, suggest(key, known, "Remove it."), member);
    }
  }

  private add(finding: Diagnostic, { file = "", path = [] }: Place = {}): void {
    const [origin] = originsAt(this.tree.file(file), path);
    if (origin) this.origins.set(finding, origin);
    this.diagnostics.push(finding);
  }

  private locate({ file, line, path }: Place = {}): Location {
    const data = file === undefined ? undefined : this.tree.file(file)?.data;
    if (!file || !data || !path?.length) return { file, line, boxes: this.boxes };
    const locator = this.locators.get(file) ?? jsonLines(decodeText(data, file));
    this.locators.set(file, locator);
    return { file, line: locator(path), boxes: this.boxes };
  }
}

export function atKey({ file, keyLines }: FoundMarkdown, key: string): Place {
  return { file, line: keyLines[key] ?? 1 };
}

export function atMember({ file, path }: FoundJson, ...steps: JsonPath): Place {
  return { file, path: [...path, ...steps] };
}

/** The known word that `word` is probably a misspelling of. */
export function nearMiss(word: string, known: readonly string[]): string | undefined {
  const plain = (text: string): string => text.toLowerCase().replace(/[-_]/g, "");
  const allowed = word.length > 7 ? 2 : word.length > 3 ? 1 : 0;
  return (
    known.find((other) => plain(other) === plain(word)) ??
    known.find((other) => distance(plain(other), plain(word)) <= allowed)
  );
}

export function suggest(word: string, known: readonly string[], otherwise: string): string {
  const meant = nearMiss(word, known);
  return meant === undefined ? otherwise : `Write "${meant}".`;
}

function sentence(message: string): string {
  const text = message.replace(/^Invalid (?:input|option): /, "");
  return text.charAt(0).toUpperCase() + text.slice(1);
}
