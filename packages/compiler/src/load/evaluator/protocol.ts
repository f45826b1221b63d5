import type { BoxName, HostDescriptor, PartKind } from "@hostpack/core";
import { isObject } from "@hostpack/core";

// How the build and the process that evaluates the author's modules talk.

export interface ModuleToLoad {
  file: string;
  kind: PartKind | "config";
  name: string;
  takesRecord?: boolean;
}

/** What a module that exports a record of parts becomes. */
export interface RecordData {
  kind: "record";
  members: Record<string, unknown>;
}

export interface BoxChoice {
  /** The boxes of a config that names none. */
  defaults: readonly string[];
  /** The layout of the remote folder. */
  remote: string;
  /** Whether that folder is wanted even without `server.url`. */
  alwaysRemote: boolean;
}

export function isDescriptor(box: unknown): box is HostDescriptor {
  return isObject(box) && typeof box.name === "string";
}

export function boxNameOf(box: unknown): unknown {
  return isDescriptor(box) ? (box.box ?? box.name) : box;
}

/** The boxes for which a part's text is needed. The config has not been checked yet, and may hold anything. */
export function textBoxes(config: unknown, kind: string, { defaults, remote, alwaysRemote }: BoxChoice): BoxName[] {
  const { boxes = defaults, server } = Object(config);
  const own = [boxes].flat().filter((box) => isDescriptor(box) || defaults.includes(box));
  const isRemote = kind === "skill" && (alwaysRemote || server?.url);
  return [...new Set([...own.map(boxNameOf), ...(isRemote ? [remote] : [])])] as BoxName[];
}

/** Sent on stdin once the bundle is ready. */
export interface Job {
  dir: string;
  bundle: string;
  /** The config comes first. */
  modules: ModuleToLoad[];
  boxes: BoxChoice;
  /** The file to which the evaluator appends one `Report` a line, so that what came before a crash is kept. */
  reports: string;
  /** Another plugin is waiting, and this one imports nothing of Node's that could leave an unseen trace. */
  mayServeAnother: boolean;
}

export interface Failure {
  message: string;
  stack: string;
  /** The key of the part that it is about, in a record. */
  member?: string;
  /** The option that it is about, for a schema that cannot be converted. */
  option?: string;
}

export type Report =
  | { type: "working"; file: string }
  | { type: "loaded"; file: string; definition: unknown }
  | { type: "failed"; file: string; failure: Failure }
  | { type: "settings"; descriptors: unknown; stack: string }
  | { type: "state"; definition: unknown; stack: string }
  | { type: "unused"; kind: string; stack: string }
  | { type: "finished" };

/** Stands for a function in a definition that has become JSON. */
export const FUNCTION = { kind: "function" } as const;
