/** One file of a box, in memory. */
export interface BoxFile {
  /** Relative, with forward slashes. */
  path: string;
  data: Uint8Array;
  executable: boolean;
  /** The author's file that it came from, relative to the plugin's folder; absent for a generated one. */
  source?: string;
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
