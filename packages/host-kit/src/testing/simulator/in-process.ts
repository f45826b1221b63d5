import { join } from "node:path";
import type { Environment } from "@hostpack/core";
import { pluginPaths } from "../../packing/hooks";
import { HOOK_RUNNER } from "../../runtime/entry-box";
import type { Handler, Installation, Start } from "./simulator";

/** For a simulator's `startHook`: one call of a hook from `IN_PROCESS_HOOKS_FILE`, through the box's own runner. */
export function startInProcessHook(
  { command = "" }: Handler,
  { root, project }: Installation,
  env: Environment,
): Start {
  return { command: process.execPath, args: [join(root, HOOK_RUNNER), ...pluginPaths(command)], cwd: project, env };
}
