import { type Plugin, type StateScope, unsupported } from "@hostpack/core";
import type { Packing } from "./packing";

const NO_SESSION = unsupported("it does not tell a tool which session calls it");

/** Whether the plugin's tools may need to know their session, or their project. */
export function toolsNeed(plugin: Plugin, scope: Exclude<StateScope, "user">): boolean {
  const { tools, states, toolsReadProjectDir } = plugin;
  if (!tools.length) return false;
  if (scope === "project" && (toolsReadProjectDir || tools.some(({ needs }) => needs.includes("projectDir"))))
    return true;
  return states.some((state) => state.inTools && state.scope === scope);
}

/** Reports each state that the host's tools cannot simply share with its hooks. */
export function reportStateInTools(packing: Packing): void {
  const { plugin, host } = packing;
  const { sessionSupport = NO_SESSION, projectDirSupport } = host;
  for (const { name, file, scope, inTools } of plugin.tools.length ? plugin.states : []) {
    if (!inTools || scope === "user") continue;
    const support = scope === "session" ? sessionSupport : projectDirSupport;
    packing.report({ kind: "state", name, file }, support, { option: "a tool's use" });
  }
}

/** For a host that tells a tool only the id of its call. */
export function addSessionHook(packing: Packing): void {
  const { plugin } = packing;
  const { callIdField } = packing.host;
  if (callIdField && toolsNeed(plugin, "session"))
    packing.addHook("_session", "PreToolUse", { job: "calls", field: callIdField }, [{ server: plugin.server.name }]);
}
