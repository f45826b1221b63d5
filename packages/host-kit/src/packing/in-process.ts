import {
  EVENT_RESULTS,
  FAILURE_DECISIONS,
  type Hook,
  isSharedEvent,
  type JsonObject,
  unsupported,
} from "@hostpack/core";
import type { InProcessHook } from "../runtime/entry-box";
import { placeHooks } from "./hooks";
import type { Packing } from "./packing";

/** Lists the hooks of a host that runs them through `hookRunner`, for `check`, `inspect` and the test kit. */
export const IN_PROCESS_HOOKS_FILE = "hooks/in-process.json";

const NO_COMMANDS = unsupported(
  "it calls a plugin's code, and has no format of its own for a script; say which one the script speaks",
);

function failureResult({ event, onError }: Hook): string | undefined {
  if (onError === "deny") return FAILURE_DECISIONS[event as keyof typeof FAILURE_DECISIONS];
  const results: readonly string[] = isSharedEvent(event) ? EVENT_RESULTS[event] : ["message"];
  return results.find((key) => key === "message");
}

/**
 * A whole hook emitter for a host that loads a plugin as a module. The entry module reaches these hooks with `hookRunner`.
 * @example const emit = { hook: inProcessHooks };
 */
export function inProcessHooks(hooks: readonly Hook[], packing: Packing): void {
  for (const hook of hooks) if (hook.command !== undefined) packing.report(hook, NO_COMMANDS, { essential: true });
  // Every hook stays loaded here, so none needs the server for that.
  const bundled = hooks.filter(({ command }) => command === undefined).map((hook) => ({ ...hook, resident: false }));
  const listed: Record<string, JsonObject[]> = {};
  for (const { hook, path: file = "", patterns, timeout } of placeHooks(packing, bundled, "hooks")) {
    const { event, name, onError } = hook;
    const matcher = patterns && `^(${patterns.join("|")})$`;
    const placed: InProcessHook = { event, name, file, matcher, timeout, failsWith: failureResult(hook) };
    packing.inProcessHooks.push(placed);
    const command = `node "\${PLUGIN_ROOT}/${file}"`;
    const handler = { type: "command", command, timeout, onFailure: onError === "deny" ? "block" : undefined };
    listed[event] = [...(listed[event] ?? []), packing.madeFrom([hook], { matcher, hooks: [handler] })];
  }
  if (packing.inProcessHooks.length) packing.addJson(IN_PROCESS_HOOKS_FILE, { hooks: listed });
}

/**
 * Puts the adapter's `entry` at `path` in the box, as one ES module. There `entryBox()` gives it `data`.
 * @example finish: (packing) => addEntryModule(packing, "index.mjs", { hasServer: packing.hasServer })
 */
export function addEntryModule(packing: Packing, path: string, data: unknown = {}): void {
  packing.entryModules.push({ host: packing.host, path, data });
}
