import {
  emulated,
  type Hook,
  isToolEvent,
  type Plugin,
  type Reference,
  type ResultKey,
  type Selector,
  type Support,
  TOOL_KINDS,
  type ToolKind,
} from "@hostpack/core";
import type { Host } from "../adapter";
import type { HookProgram } from "../box";
import { hookSupport } from "../hook-support";
import { groupHooks, joinHooks, reportSplitChanges } from "./join-hooks";
import type { Packing } from "./packing";
import { checkReference } from "./references";

/** One entry in a host's list of hooks. */
export interface PlacedHook {
  /** Where several hooks share the entry, this stands for all of them: it is a guard if any is, and sees what any sees. */
  hook: Hook;
  /** Its bundle; absent when it runs an existing script. */
  path?: string;
  resident: boolean;
  /** Regular expressions for the whole names of the tools that it wants; absent for all. */
  patterns?: string[];
  /** Whole seconds, and later than the runtime's own timeout, which gives the better message. */
  timeout: number;
}

const WITHOUT_SERVER = emulated(
  'it runs as a process, since only that can let a call through for whenNodeIsMissing: "warn"',
);
const AS_PROCESS = emulated("it runs as a process, since a hook cannot call a server there");

export function escapeRegExp(text: string): string {
  return text.replace(/[.*+?^${}()|[\]\\]/g, "\\$&");
}

export function isToolReference(selector: Selector): selector is Reference<"tool"> {
  return typeof selector === "object" && "kind" in selector;
}

function kindOf(selector: Selector): ToolKind {
  return typeof selector === "string" ? selector : "mcp";
}

function mcpPatterns(plugin: Plugin, host: Host, selectors: readonly Selector[]): string[] {
  return selectors.flatMap((selector) => {
    if (typeof selector === "string") return [];
    if (!isToolReference(selector)) return [host.mcpPattern(selector.server, selector.tool)];
    return [escapeRegExp(host.mcpToolName(plugin.name, plugin.server.name, selector.name))];
  });
}

function runtimeFilter(plugin: Plugin, host: Host, { event, tools }: Hook): HookProgram["hooks"][number]["filter"] {
  if (!isToolEvent(event)) return {};
  const seesAllMcp = !tools || tools.includes("mcp");
  const own = seesAllMcp ? plugin.tools : tools.filter(isToolReference);
  const known = own.map(({ name }): [string, string] => [plugin.server.name, name]);
  for (const selector of tools ?? []) {
    if (typeof selector === "object" && "server" in selector && selector.tool)
      known.push([selector.server, selector.tool]);
  }
  const patterns = mcpPatterns(plugin, host, tools ?? []);
  return {
    kinds: tools?.filter((selector) => typeof selector === "string"),
    mcpPattern: patterns.length ? `^(${patterns.join("|")})$` : undefined,
    mcpTools: known.length
      ? Object.fromEntries(known.map((pair) => [host.mcpToolName(plugin.name, ...pair), pair]))
      : undefined,
  };
}

/** Reports each cell of the support table that the hook touches. False when the host never calls it. */
function reportCells(packing: Packing, hook: Hook): boolean {
  const { host } = packing;
  const { event } = hook;
  const whole = hookSupport(host, { event });
  if (whole.level !== "native") packing.report(hook, whole, { essential: true, option: `the event ${event}` });
  else if (!hook.script) packing.report(hook, whole);
  if (whole.level === "unsupported") {
    packing.support.push({ ...whole, host: host.name, kind: "hook", name: hook.name });
    return false;
  }
  const said = new Set([whole.detail]);
  const reportOnce = (support: Support, option: string, essential: boolean): void => {
    if (!said.has(support.detail) && support.detail) packing.report(hook, support, { option, essential });
    said.add(support.detail);
  };
  // A hook that names no kinds sees whatever tools the host has, so a kind that the host lacks is no gap.
  const named = hook.tools && [...new Set(hook.tools.map(kindOf))];
  const hostHas = (kind: ToolKind): boolean => hookSupport(host, { event, kind }).level !== "unsupported";
  const kinds = isToolEvent(event) ? (named ?? TOOL_KINDS.filter(hostHas)) : [];
  for (const kind of kinds) reportOnce(hookSupport(host, { event, kind }), `"${kind}" tools`, true);
  // Never essential, since the hook's code may use the word for something else.
  for (const field of hook.fields ?? []) reportOnce(hookSupport(host, { event, field }), `the field ${field}`, false);
  const isDecision = (result: ResultKey): boolean => result !== "context" && result !== "message";
  for (const result of hook.results) {
    reportOnce(hookSupport(host, { event, result }), `the result ${result}`, isDecision(result));
    for (const kind of kinds) {
      reportOnce(
        hookSupport(host, { event, result, kind }),
        `${result} on "${kind}" tools`,
        isDecision(result) && !!named,
      );
    }
  }
  return true;
}

function checkOwnMatcher(packing: Packing, { blocks, name, file }: Hook): void {
  const { matcher } = blocks[packing.host.name] ?? {};
  try {
    if (typeof matcher === "string" && matcher !== "*") new RegExp(matcher);
  } catch {
    const message = `${packing.host.title} never runs the hook ${name}: its matcher is not a regular expression.`;
    packing.warn("option-doubtful", file, message, "Correct it; .* stands for any text.");
  }
}

/** Reports what there is to say about a hook, and returns it as this host will run it. */
function admit(packing: Packing, hook: Hook): Hook[] {
  const { host } = packing;
  if (!reportCells(packing, hook)) return [];
  // The hook of a host that joins this box may watch a tool that is only in its own box. Here it matches nothing.
  if (host.box === packing.box.name) {
    for (const selector of hook.tools?.filter(isToolReference) ?? []) checkReference(packing, selector, hook);
  }
  if (hook.command !== undefined) notePluginFiles(packing, hook.command, hook.file);
  checkOwnMatcher(packing, hook);
  const mayNotBlock = hook.onError === "deny" && packing.plugin.whenNodeIsMissing === "warn";
  const residence = mayNotBlock ? WITHOUT_SERVER : (host.residentSupport?.(hook.event) ?? AS_PROCESS);
  if (hook.resident) packing.report(hook, residence, { option: "resident" });
  return [{ ...hook, resident: hook.resident && residence.level === "native" }];
}

function toolPatterns({ plugin, host }: Packing, { tools }: Hook): string[] | undefined {
  if (!tools || tools.includes("other")) return undefined;
  const ofKinds = tools.flatMap((each) =>
    typeof each === "string" && each !== "other" ? (host.toolPatterns[each] ?? []) : [],
  );
  return [...new Set([...ofKinds, ...mcpPatterns(plugin, host, tools)])];
}

/**
 * Checks and reports the hooks that the host is to run, and asks for their bundles in `folder`. It returns one entry
 * for all the hooks of an event that can share a process.
 */
export function placeHooks(packing: Packing, hooks: readonly Hook[], folder: string): PlacedHook[] {
  const { plugin, host } = packing;
  const groups = groupHooks(
    host,
    hooks.flatMap((hook) => admit(packing, hook)),
  );
  reportSplitChanges(packing, groups);
  return groups.map((members): PlacedHook => {
    const hook = joinHooks(host, members);
    packing.joined.set(hook, members);
    const { resident } = hook;
    const placed = { hook, resident, patterns: toolPatterns(packing, hook), timeout: Math.ceil(hook.timeoutSeconds) };
    if (hook.command !== undefined) return placed;
    const path = `${folder}/${hook.name}.cjs`;
    const hasMatcher = placed.patterns && true;
    const filtered = members.map((each) => ({
      hook: each,
      filter: { ...runtimeFilter(plugin, host, each), hasMatcher },
    }));
    packing.hookPrograms.push({ hooks: filtered, host, path, resident });
    return { ...placed, path, timeout: placed.timeout + 5 };
  });
}

/** The path of each `${PLUGIN_ROOT}/path` in a command. */
export function pluginPaths(command: string): string[] {
  const mention = /"\$\{PLUGIN_ROOT\}\/([^"$*]+)"|\$\{PLUGIN_ROOT\}"?\/([^\s"';|&<>()$*]+)(?![^\s"';|&<>()])/g;
  return [...command.matchAll(mention)].map(([, quoted, bare]) => quoted ?? bare ?? "");
}

/** Remembers the files that a command names, for the compiler to find or to report. */
export function notePluginFiles(packing: Packing, command: string, namedIn: string): void {
  for (const path of pluginPaths(command)) packing.namedFiles.push({ path, namedIn });
}
