import type { PartKind } from "@hostpack/core";
import {
  type Diagnostic,
  type Part,
  type Plugin,
  partsOf,
  type Reference,
  type SupportEntry,
  warning,
  withParts,
} from "@hostpack/core";
import { REMOTE_BOX } from "@hostpack/hosts";

/**
 * Something of the plugin that `dist/remote/` lacks, or that works differently there.
 * @example for (const { kind, name, detail } of remote.gaps) console.log(kind, name, detail);
 */
export interface RemoteGap {
  kind: SupportEntry["kind"];
  name: string;
  leftOut: boolean;
  detail: string;
}

export interface RemoteScope {
  /** The plugin with only what goes into the remote folder or onto its server. */
  plugin: Plugin;
  leftOut: Part[];
  gaps: RemoteGap[];
  diagnostics: Diagnostic[];
}

const STANDARD_KINDS: readonly PartKind[] = ["skill", "tool", "resource", "bin"];
const SCOPED = "it is scoped with hosts, and any host may read this folder";
const NO_PROJECT = "it needs projectDir, which a server does not have";
const LOCAL_CODE = "it runs only in a host that runs local code";

function whyLeftOut(plugin: Plugin, part: Part): string | undefined {
  if (!STANDARD_KINDS.includes(part.kind)) return `the Agent Plugins standard has no ${part.kind}s`;
  if (part.hosts) return SCOPED;
  return plugin.tools.some((tool) => tool === part && tool.needs.includes("projectDir")) ? NO_PROJECT : undefined;
}

function serverGaps({ mcpServers }: Plugin): RemoteGap[] {
  return Object.entries(mcpServers).flatMap(([name, server]): RemoteGap[] => {
    const gap = { kind: "server", name, leftOut: true } as const;
    if (server.hosts) return [{ ...gap, detail: SCOPED }];
    if (server.url === undefined) return [{ ...gap, detail: "it is a local program" }];
    const usesVariables = server.bearerTokenEnv || JSON.stringify([server.url, server.headers]).includes("${");
    return usesVariables
      ? [{ ...gap, leftOut: false, detail: "it names the user's variables, which the standard does not fill in" }]
      : [];
  });
}

function otherGaps(plugin: Plugin): RemoteGap[] {
  const gaps: RemoteGap[] = [];
  const differs = (kind: RemoteGap["kind"], name: string, detail: string): void =>
    void gaps.push({ kind, name, leftOut: false, detail });
  for (const { name } of plugin.bins) differs("bin", name, LOCAL_CODE);
  for (const { name, scripts, invocation, allowedTools } of plugin.skills) {
    if (Object.keys(scripts).length) differs("skill", name, "its scripts run only in a host that runs local code");
    if (invocation !== "both") differs("skill", name, "the standard has no invocation option");
    if (allowedTools) differs("skill", name, "the standard has no names for allowedTools");
  }
  for (const { name, scope } of plugin.states.filter(({ inTools }) => inTools))
    differs("state", name, scope === "user" ? "every caller shares it" : `a server has no ${scope}, so using it fails`);
  if (Object.keys(plugin.settings).length)
    differs("settings", plugin.name, "they come from the server's environment, and are the same for every caller");
  if (Object.values(plugin.nativeFiles).some((files) => files.length))
    gaps.push({ kind: "plugin", name: "native/", leftOut: true, detail: "each of its folders is for one box" });
  return gaps;
}

/** A warning if `reference` names a part that was left out. */
export function danglingReference(
  leftOut: readonly Part[],
  { to, name }: Reference,
  from: string,
  file: string | undefined,
): Diagnostic[] {
  if (!leftOut.some((part) => part.kind === to && part.name === name)) return [];
  const message = `${from} names the ${to} "${name}", which the remote folder leaves out.`;
  return [
    warning("remote-left-out", message, "Reword it, or keep it local by scoping it with hosts: [...].", { file }),
  ];
}

/** Decides what a host that takes only skills and a URL gets. */
export function scopeToRemote(whole: Plugin): RemoteScope {
  const reasons = new Map(partsOf(whole).map((part) => [part, whyLeftOut(whole, part)]));
  const kept = (part: Part): boolean => !reasons.get(part);
  const leftOut = partsOf(whole).filter((part) => !kept(part));
  const servers = serverGaps(whole);
  const plugin: Plugin = {
    ...withParts(whole, kept),
    nativeFiles: {},
    mcpServers: Object.fromEntries(
      Object.entries(whole.mcpServers).filter(([name]) => !servers.some((gap) => gap.name === name && gap.leftOut)),
    ),
  };
  const gaps = leftOut.map((part) => ({
    kind: part.kind,
    name: part.name,
    leftOut: true,
    detail: reasons.get(part) as string,
  }));
  const needProject = leftOut
    .filter((part) => reasons.get(part) === NO_PROJECT)
    .map(({ name, file }) =>
      warning(
        "remote-left-out",
        `The HTTP server leaves out the tool ${name}: ${NO_PROJECT}.`,
        "Take the path as an argument, or scope the tool with hosts: [...].",
        { file },
      ),
    );
  const dangling = plugin.skills.flatMap(({ name, file, body }) =>
    (body[REMOTE_BOX] ?? []).flatMap((piece) =>
      typeof piece === "object" && piece.kind === "reference"
        ? danglingReference(leftOut, piece, `The skill ${name}`, file)
        : [],
    ),
  );
  return {
    plugin,
    leftOut,
    gaps: [...gaps, ...servers, ...otherGaps({ ...plugin, nativeFiles: whole.nativeFiles })],
    diagnostics: [...needProject, ...dangling],
  };
}
