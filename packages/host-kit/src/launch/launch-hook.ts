import { posix } from "node:path";
import {
  type CheckedResult,
  EVENT_RESULTS,
  FAILURE_DECISIONS,
  type Hook,
  type HookCodec,
  isSharedEvent,
  OLDEST_NODE,
} from "@hostpack/core";
import type { Packing } from "../packing/packing";
import { LAUNCHER_NAME, type LaunchLines, launchLines } from "./lines";
import { NO_NODE_SUFFIX, POWERSHELL_SCRIPT, SHELL_SCRIPT } from "./scripts";

/** A hook's bundle that a host is to start. */
export interface HookLaunch {
  hook: Pick<Hook, "event" | "onError">;
  /** From the plugin's root. */
  path: string;
  /** What stands for the plugin's root in the host's command lines, such as `${PLUGIN_ROOT}`. */
  root: string;
  /** Words the answer for a machine without Node. */
  codec: Pick<HookCodec, "encode">;
}

function noNodeResult({ plugin, host }: Packing, { event, onError }: HookLaunch["hook"]): CheckedResult {
  const denies = plugin.whenNodeIsMissing === "deny";
  const blocks = denies && onError === "deny";
  const decision = blocks ? (FAILURE_DECISIONS as Record<string, string | undefined>)[event] : undefined;
  const effect =
    denies && plugin.hooks.some((each) => each.onError === "deny")
      ? "Its guards block what they cannot check"
      : "Its hooks are skipped";
  const how = host.switchOff ? ` (in ${host.title}: ${host.switchOff(plugin.name)})` : "";
  const text =
    `The plugin ${plugin.name} needs Node ${OLDEST_NODE} or later, and found no Node or only an older one. ${effect}. ` +
    `The user can install Node from https://nodejs.org and start a new session, or switch the plugin off${how}.`;
  const taken: readonly string[] = isSharedEvent(event) ? EVENT_RESULTS[event] : ["message"];
  const keys = [decision, "message", decision !== "deny" && "context"];
  return Object.fromEntries(taken.filter((key) => keys.includes(key)).map((key) => [key, text]));
}

/**
 * Gives the command lines that start a hook's bundle, and adds the files that they need. They find a Node that is not
 * on the PATH, and where there is none they answer for the hook, as `whenNodeIsMissing` says.
 * @example const command = launchHook(packing, { hook, path, root: "${PLUGIN_ROOT}", codec }).portable;
 */
export function launchHook(packing: Packing, { hook, path, root, codec }: HookLaunch): LaunchLines {
  const launcher = posix.join(posix.dirname(path), LAUNCHER_NAME);
  const answer = codec.encode(hook.event, noNodeResult(packing, hook)) ?? "";
  const files = {
    [`${launcher}.sh`]: SHELL_SCRIPT,
    [`${launcher}.ps1`]: POWERSHELL_SCRIPT,
    [path.replace(/\.cjs$/, NO_NODE_SUFFIX)]: `${typeof answer === "string" ? answer : JSON.stringify(answer)}\n`,
  };
  for (const [file, text] of Object.entries(files)) {
    if (!packing.files.some((each) => each.path === file)) packing.addText(file, text);
  }
  return launchLines(`${root}/${path}`, hook.onError === "deny");
}
