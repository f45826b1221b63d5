import type { DefinitionKind } from "@hostpack/core";

// How the build and the process that evaluates the author's modules talk.

export interface ModuleToLoad {
  file: string;
  kind: DefinitionKind | "config";
  name: string;
}

/** Sent on stdin once the bundle is ready. */
export interface Job {
  dir: string;
  bundle: string;
  modules: ModuleToLoad[];
  /** The file to which the evaluator appends one `Report` a line, so that what came before a crash is kept. */
  reports: string;
}

export interface Failure {
  message: string;
  stack: string;
  /** The option that it is about, for a schema that cannot be converted. */
  option?: string;
}

export type Report =
  | { type: "working"; file: string }
  | { type: "loaded"; file: string; definition: unknown }
  | { type: "failed"; file: string; failure: Failure }
  | { type: "settings"; descriptors: unknown; stack: string }
  | { type: "finished" };

/** Stands for a function in a definition that has become JSON. */
export const FUNCTION = { kind: "function" } as const;
