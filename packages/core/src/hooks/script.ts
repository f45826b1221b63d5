import type { HookContext } from "../context";
import type { JsonObject } from "../files";
import type { HostName } from "../names";
import type { HookEvent } from "./events";
import type { CheckedResult } from "./results";

/** A hook's `command`, for a host other than the one whose format it speaks. */
export interface ScriptJob {
  speaks: HostName;
  command: string;
  /** The hook's block for the host that it speaks to. */
  options: JsonObject;
  plugin: string;
  /** The names of the plugin's own servers. */
  servers: string[];
}

/** Plays one host's side of a hook for a script. That host's runtime module exports it as `bridge`. */
export type Bridge = (event: HookEvent, context: HookContext, job: ScriptJob) => Promise<CheckedResult | undefined>;
