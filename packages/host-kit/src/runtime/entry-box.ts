import { resolve } from "node:path";
import { fileURLToPath } from "node:url";

/** The program that runs a box's hooks, from the plugin's root. */
export const HOOK_RUNNER = "lib/hostpack/hook-runner.cjs";

/** The hooks behind one bundle. */
export interface InProcessHook {
  event: string;
  name: string;
  /** From the plugin's root. */
  file: string;
  /** A regular expression for the names of the tools that it wants; absent for all. */
  matcher?: string;
  /** In seconds. */
  timeout: number;
  /** The result that a failure turns into, where the event has one. */
  failsWith?: string;
}

/** What the build tells an entry module about its box. */
export interface EntryFacts<Data = unknown> {
  plugin: string;
  hooks: InProcessHook[];
  /** What a user can do when the hooks cannot run, as a sentence. */
  remedy: string;
  /** What the adapter gave to `addEntryModule`. */
  data: Data;
}

export interface EntryBox<Data = unknown> extends EntryFacts<Data> {
  /** The plugin's folder on this machine. */
  root: string;
}

/** The build defines it ahead of an entry module's code. */
declare const __box: EntryFacts & { url: string; toRoot: string };

/**
 * In an adapter's entry module: the box that holds it. It reads no file, and so cannot fail.
 * @example const box = entryBox<{ rules: string }>();
 */
export function entryBox<Data = unknown>(): EntryBox<Data> {
  const { url, toRoot, ...facts } = __box;
  return { ...(facts as EntryFacts<Data>), root: resolve(fileURLToPath(url), "..", toRoot) };
}
