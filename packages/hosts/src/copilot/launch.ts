import type { Hook, JsonObject } from "@hostpack/core";
import { launchHook, type Packing } from "@hostpack/host-kit";
import { codec } from "./runtime";

/** 1.0.102 takes a line for each system. Its `exec` would spare the shell, but cannot look for Node or explain a failure. */
export function copilotLaunch(packing: Packing, hook: Pick<Hook, "event" | "onError">, path: string): JsonObject {
  return {
    bash: launchHook(packing, { hook, path, root: "${PLUGIN_ROOT}", codec }).posix,
    powershell: launchHook(packing, { hook, path, root: "$env:PLUGIN_ROOT", codec }).windows,
  };
}
