import { BUILT_IN_HOSTS } from "../../packages/compiler/src/hosts";
import { EVENT_RESULTS } from "../../packages/core/src/index";
import type { Host } from "../../packages/host-kit/src/adapter";
import { table } from "./markdown";

function figure(cap: number | undefined): string {
  return cap?.toLocaleString("en-US") ?? "none known";
}

function contextCaps(host: Host): string {
  const events = Object.keys(EVENT_RESULTS);
  const capped = events.filter((event) => host.maxContextLength?.(event));
  const caps = new Set(events.map((event) => host.maxContextLength?.(event)));
  if (caps.size === 1) return figure([...caps][0]);
  return capped.map((event) => `${figure(host.maxContextLength?.(event))} at ${event}`).join("<br>");
}

const COLUMNS: Record<string, (host: Host) => string> = {
  "A hook's `context`": contextCaps,
  "A tool's result": (host) => figure(host.maxToolResultLength),
  "A tool's description": (host) => figure(host.maxToolDescriptionLength),
  "`server.instructions`": (host) => figure(host.maxInstructionsLength),
  "A skill's description, with `whenToUse`": (host) => figure(host.maxSkillDescriptionLength),
};

export function capsTable(): string {
  const rows = BUILT_IN_HOSTS.all.map((host) => [host.title, ...Object.values(COLUMNS).map((cell) => cell(host))]);
  return `## Where hosts cut text

These are the most characters that reach the model whole. They were measured with ASCII text, and a host that counts bytes cuts other
text sooner. The build warns of a description or instructions over a cap, and of a hook that may give \`context\` and holds a longer text.

${table(["Host", ...Object.keys(COLUMNS)], rows)}`;
}
