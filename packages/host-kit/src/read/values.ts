import { posix } from "node:path";
import { isObject, type Json, type JsonObject } from "@hostpack/core";
import type { FoundJson } from "./model";

export function asText(value: unknown): string | undefined {
  return typeof value === "string" ? value : undefined;
}

export function asObject(value: unknown): JsonObject | undefined {
  return isObject(value) ? (value as JsonObject) : undefined;
}

/** The strings of a list, or a lone string as a list. */
export function asTexts(value: unknown): string[] {
  return [value].flat().filter((item) => typeof item === "string");
}

/** Frontmatter flags are often quoted. */
export function isTrue(value: unknown): boolean {
  return value === true || value === "true";
}

export function child(parent: FoundJson | undefined, key: string): FoundJson | undefined {
  const object = asObject(parent?.value);
  const value = object && Object.hasOwn(object, key) ? object[key] : undefined;
  return parent && value !== undefined ? { file: parent.file, path: [...parent.path, key], value } : undefined;
}

/** The members of an object, with their keys. */
export function members(parent: FoundJson | undefined): [string, FoundJson][] {
  if (!parent) return [];
  return Object.entries(asObject(parent.value) ?? {}).map(([key, value]) => [
    key,
    { file: parent.file, path: [...parent.path, key], value: value as Json },
  ]);
}

/** The items of a list, or a lone value as a list. */
export function items(parent: FoundJson | undefined): FoundJson[] {
  if (!parent) return [];
  if (!Array.isArray(parent.value)) return [parent];
  return parent.value.map((value, index) => ({ file: parent.file, path: [...parent.path, index], value }));
}

export function holdsObject(found: FoundJson | undefined): found is FoundJson<JsonObject> {
  return isObject(found?.value);
}

/** A path from a manifest as a key into the plugin's files: `.` for the root, undefined when it leads outside. */
export function insidePath(written: string): string | undefined {
  if (/^(?:[/\\~]|[A-Za-z]:)/.test(written) || written.includes("\0")) return undefined;
  const path = posix.normalize(written.replaceAll("\\", "/")).replace(/\/$/, "");
  return path === ".." || path.startsWith("../") ? undefined : path;
}

export function isLoopback(url: string): boolean {
  return URL.canParse(url) && /^(?:localhost|127(?:\.\d+){3}|\[::1\])$/.test(new URL(url).hostname);
}
