import { AsyncLocalStorage } from "node:async_hooks";
import os from "node:os";
import path from "node:path";
import { fileURLToPath } from "node:url";
import { format } from "node:util";
import { type BoxFacts, type Context, type Running, shared } from "@hostpack/core";
import { redact } from "../process/secrets";

const holder = globalThis as { __hostpackRequests?: AsyncLocalStorage<Running> };

/** Through the console, which is where a runtime without file descriptors collects its logs. */
export const log: Context["log"] = (...values) => console.error(redact(format(...values)));

export interface HttpRunning {
  running: Running;
  /** One process may mount the handlers of several plugins, so each request says whose settings apply. */
  within<T>(work: () => T): T;
}

/** `moduleUrl` is the handler's own; a bundler for an edge runtime leaves it undefined. */
export function startHttpRunning(
  { plugin, toRoot, names, secretKeys }: BoxFacts,
  moduleUrl: string | undefined,
): HttpRunning {
  const running: Running = {
    plugin,
    toRoot,
    names,
    secretKeys,
    root: moduleUrl?.startsWith("file:") ? fileURLToPath(new URL(toRoot, moduleUrl)) : path.resolve(toRoot),
    host: "unknown",
    environmentOnly: true,
    dataDir: () => process.env.PLUGIN_DATA || path.join(os.homedir(), ".hostpack", "data", plugin),
  };
  holder.__hostpackRequests ??= new AsyncLocalStorage();
  const requests = holder.__hostpackRequests;
  Object.defineProperty(shared, "__hostpack", { configurable: true, get: () => requests.getStore() ?? running });
  return { running, within: (work) => requests.run(running, work) };
}
