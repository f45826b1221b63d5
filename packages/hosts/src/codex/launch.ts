import type { Hook, JsonObject } from "@hostpack/core";
import { launchHook, type Packing } from "@hostpack/host-kit";
import { codec } from "./runtime";

/** 0.177.3 runs a handler in the user's own shell, which may be PowerShell on any system, and cmd on Windows. */
export function codexLaunch(packing: Packing, hook: Hook, path: string): JsonObject {
  const { portable, windows } = launchHook(packing, { hook, path, root: "${PLUGIN_ROOT}", codec });
  return { command: portable, commandWindows: windows };
}
