import { createHash } from "node:crypto";
import { type BoxFile, compareText, isObject } from "@hostpack/core";

export function sha256(data: Uint8Array | string): string {
  return createHash("sha256").update(data).digest("hex");
}

/** A file as a record holds it: `644` or `755`, a space, and its SHA-256. */
export function fileEntry({ data, executable }: Pick<BoxFile, "data" | "executable">): string {
  return `${executable ? 755 : 644} ${sha256(data)}`;
}

/** Part of the record's format: it can never change within format 1. */
export function boxHash(files: Readonly<Record<string, string>>): string {
  const sorted = Object.entries(files).sort(([a], [b]) => compareText(a, b));
  return `sha256:${sha256(sorted.map(([path, entry]) => `${entry} ${path}\n`).join(""))}`;
}

function canonical(value: unknown): unknown {
  if (value instanceof Uint8Array) return sha256(value);
  if (Array.isArray(value)) return value.map(canonical);
  if (!isObject(value)) return value;
  const entries = Object.entries(value).sort(([a], [b]) => compareText(a, b));
  return Object.fromEntries(entries.map(([key, each]) => [key, canonical(each)]));
}

/** Tells whether plain data changed, whatever the order of its keys. */
export function fingerprint(value: unknown): string {
  return sha256(JSON.stringify(canonical(value)) ?? "").slice(0, 16);
}

export function isSame(a: unknown, b: unknown): boolean {
  return fingerprint(a) === fingerprint(b);
}
