import { someOf } from "@hostpack/core";
import parse from "semver/functions/parse";

/**
 * How far a version moves.
 * @example const bump: Bump = "minor";
 */
export type Bump = "none" | "patch" | "minor" | "major";

/**
 * One difference between a build and the last release.
 * @example for (const { bump, text } of plugin.changes) console.log(bump, text);
 */
export interface Change {
  kind: "added" | "removed" | "renamed" | "narrowed" | "widened" | "changed" | "hostpack";
  /** The smallest bump that fits this change from 1.0.0 on. */
  bump: Exclude<Bump, "none">;
  /** A sentence for the plugin's users. */
  text: string;
  /** True for code that is new or changed, and for a part that now sees or may do more. */
  trust: boolean;
}

const BUMPS: readonly Bump[] = ["none", "patch", "minor", "major"];

export function change(kind: Change["kind"], bump: Change["bump"], text: string): Change {
  return { kind, bump, text, trust: false };
}

export function trustChange(kind: Change["kind"], bump: Change["bump"], text: string): Change {
  return { kind, bump, text, trust: true };
}

export function covers(given: Bump, needed: Bump): boolean {
  return BUMPS.indexOf(given) >= BUMPS.indexOf(needed);
}

/** Below 1.0.0 a minor bump may break things, and a prerelease promises nothing to the next. */
export function neededBump(changes: readonly Change[], released: string): Bump {
  const largest = BUMPS.findLast((bump) => changes.some((each) => each.bump === bump)) ?? "none";
  const version = parse(released);
  if (largest !== "none" && version?.prerelease.length) return "patch";
  return largest === "major" && version?.major === 0 ? "minor" : largest;
}

export function bumpBetween(released: string, current: string): Bump {
  const [from, to] = [parse(released), parse(current)];
  if (!from || !to || to.compare(from) <= 0) return "none";
  return to.major > from.major ? "major" : to.minor > from.minor ? "minor" : "patch";
}

export function listed(items: readonly string[], most = 5): string {
  return someOf(items, most);
}

/** Each key of either object with its two values. */
export function paired<Value>(
  before: Readonly<Record<string, Value>>,
  after: Readonly<Record<string, Value>>,
): [key: string, before: Value | undefined, after: Value | undefined][] {
  const [old, now] = [new Map(Object.entries(before)), new Map(Object.entries(after))];
  return [...new Set([...old.keys(), ...now.keys()])].map((key) => [key, old.get(key), now.get(key)]);
}
