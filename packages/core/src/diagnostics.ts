import { BEHAVIOUR_CODES } from "./codes/behaviour";
import { BUILD_CODES } from "./codes/build";
import { CHECK_CODES } from "./codes/check";
import { CLI_CODES } from "./codes/cli";
import { IMPORT_CODES } from "./codes/import";
import { RELEASE_CODES } from "./codes/release";
import { TEXT_CODES } from "./codes/text";
import type { BoxName } from "./names";

/** Every code with its line in the docs, under the heading that the docs give it. */
export const CODE_GROUPS = {
  "Reading files": TEXT_CODES,
  Building: BUILD_CODES,
  Checking: CHECK_CODES,
  "Checking how parts behave": BEHAVIOUR_CODES,
  "Scaffolding, installing and evaluating": CLI_CODES,
  Releasing: RELEASE_CODES,
  Importing: IMPORT_CODES,
};

type KeysOfEach<T> = T extends unknown ? keyof T : never;

/**
 * The stable name of one kind of problem.
 * @example const code: DiagnosticCode = "syntax-error";
 */
export type DiagnosticCode = KeysOfEach<(typeof CODE_GROUPS)[keyof typeof CODE_GROUPS]>;

/**
 * An `error` fails the command, a `warning` fails it under `--strict`, and a `note` only informs.
 * @example const failed = diagnostics.some(({ severity }) => severity === "error");
 */
export type Severity = "error" | "warning" | "note";

/**
 * One finding: what is wrong, where, and what to do.
 * @example for (const { file, line, message, fix } of result.diagnostics) console.log(file, line, message, fix);
 */
export interface Diagnostic {
  code: DiagnosticCode;
  severity: Severity;
  message: string;
  /** What to do about it. */
  fix: string;
  /** Relative to the folder that the command was given, with forward slashes. */
  file?: string;
  /** Counted from 1. */
  line?: number;
  /** The boxes that it affects; empty when it is not about particular boxes. */
  boxes: BoxName[];
  /** From `check`, when one cause shows in several places of a plugin: how many, this one included. */
  count?: number;
  /** With `count`: the other places, each with its message where that differs. */
  others?: { file?: string; line?: number; message?: string }[];
}

export interface Location {
  file?: string;
  line?: number;
  boxes?: readonly BoxName[];
}

type DiagnosticFactory = (code: DiagnosticCode, message: string, fix: string, where?: Location) => Diagnostic;

function withSeverity(severity: Severity): DiagnosticFactory {
  return (code, message, fix, { file, line, boxes = [] } = {}) => ({
    code,
    severity,
    message,
    fix,
    ...(file === undefined ? {} : { file }),
    ...(line === undefined ? {} : { line }),
    boxes: [...boxes],
  });
}

export const error: DiagnosticFactory = /* @__PURE__ */ withSeverity("error");
export const warning: DiagnosticFactory = /* @__PURE__ */ withSeverity("warning");
export const note: DiagnosticFactory = /* @__PURE__ */ withSeverity("note");

export function hasErrors(diagnostics: readonly Diagnostic[]): boolean {
  return diagnostics.some(({ severity }) => severity === "error");
}

const SEVERITY_ORDER: readonly Severity[] = ["error", "warning", "note"];

/** Joins findings that differ only in their boxes, and puts the most severe first. */
export function mergeDiagnostics(diagnostics: readonly Diagnostic[]): Diagnostic[] {
  const merged = new Map<string, Diagnostic>();
  for (const diagnostic of diagnostics) {
    const { boxes, ...identity } = diagnostic;
    const key = JSON.stringify(Object.entries(identity).sort());
    merged.set(key, { ...diagnostic, boxes: [...new Set([...(merged.get(key)?.boxes ?? []), ...boxes])] });
  }
  return [...merged.values()].sort(
    (a, b) =>
      SEVERITY_ORDER.indexOf(a.severity) - SEVERITY_ORDER.indexOf(b.severity) ||
      compareText(a.file ?? "", b.file ?? "") ||
      (a.line ?? 0) - (b.line ?? 0),
  );
}

/** Orders by code unit, since `localeCompare` would make the output depend on the machine. */
export function compareText(a: string, b: string): number {
  return a < b ? -1 : a > b ? 1 : 0;
}

/** An expected failure that ends a command: printed as diagnostics, never with a stack. */
export class DiagnosticError extends Error {
  readonly diagnostics: Diagnostic[];

  constructor(...diagnostics: Diagnostic[]) {
    super(diagnostics.map(({ file, message, fix }) => `${file ? `${file}: ` : ""}${message} ${fix}`).join("\n"));
    this.name = "DiagnosticError";
    this.diagnostics = diagnostics;
  }

  /** By name, because an adapter may throw it from another copy of hostpack. */
  static override [Symbol.hasInstance](thrown: unknown): thrown is DiagnosticError {
    return thrown instanceof Error && thrown.name === "DiagnosticError";
  }
}
