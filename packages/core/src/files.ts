/** One file of a box, in memory. */
export interface BoxFile {
  /** Relative, with forward slashes. */
  path: string;
  data: Uint8Array;
  executable: boolean;
  /** The author's file that it came from, relative to the plugin's folder; absent for a generated one. */
  source?: string;
  /** In generated JSON: the part that each entry was made from. */
  origins?: Origin[];
}

export interface Origin {
  /** The keys that lead to the entry. */
  path: readonly (string | number)[];
  kind: string;
  name: string;
}

/** The parts behind the value at `path`, or behind an entry that holds it. */
export function originsAt(file: BoxFile | undefined, path: Origin["path"]): Origin[] {
  return file?.origins?.filter((origin) => origin.path.every((step, index) => path[index] === step)) ?? [];
}

/** A package whose code was bundled into a box. */
export interface BundledPackage {
  name: string;
  version: string;
  /** An SPDX expression, or "UNKNOWN". */
  license: string;
}

export type Json = string | number | boolean | null | Json[] | JsonObject;
export type JsonObject = { [key: string]: Json | undefined };

export function isObject(value: unknown): value is Record<string, unknown> {
  return typeof value === "object" && value !== null && !Array.isArray(value);
}
