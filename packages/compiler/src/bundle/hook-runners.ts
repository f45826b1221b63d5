import { HOST_NAMES, type HostName, isToolEvent } from "@hostpack/core";

// A hook's bundle holds only what its event can need. The runtime and the codecs mark optional code with labels, such
// as `TOOL_OUTPUT: if (...)`, and each runner is prebuilt without some of them. Unbundled, the labels do nothing.

const LABELS_DROPPED = {
  "before-tool": ["TOOL_OUTPUT", "OTHER_EVENTS"],
  "after-tool": ["OTHER_EVENTS"],
  other: ["TOOL_CALLS", "TOOL_OUTPUT"],
};

export type HookRunnerName = `hook-${HostName}-${keyof typeof LABELS_DROPPED}${"" | "-children"}`;

export const HOOK_RUNNERS = Object.fromEntries(
  HOST_NAMES.flatMap((host) =>
    Object.entries(LABELS_DROPPED).flatMap(([events, labels]) => [
      [`hook-${host}-${events}`, { host, without: [...labels, "CHILD_PROCESSES"] }],
      [`hook-${host}-${events}-children`, { host, without: labels }],
    ]),
  ),
) as Record<HookRunnerName, { host: HostName; without: string[] }>;

export function hookRunnerFor(host: HostName, event: string, startsProcesses: boolean): HookRunnerName {
  const events = !isToolEvent(event) ? "other" : event.startsWith("Post") ? "after-tool" : "before-tool";
  return `hook-${host}-${events}${startsProcesses ? "-children" : ""}`;
}
