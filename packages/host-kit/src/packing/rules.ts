import { createHash } from "node:crypto";
import {
  type EventName,
  emulated,
  type Hook,
  nativeBut,
  ROOT_MARK,
  type Rule,
  type RuleFile,
  type RulePiece,
  ruleFilePath,
  type ToolKind,
  unsupported,
} from "@hostpack/core";
import { hookSupport } from "../hook-support";
import { renderBody } from "./body";
import type { Packing } from "./packing";

/** What a host does about rules by itself. Hooks do the rest. */
export interface RuleDelivery {
  /** Adds an always-on rule in the host's own format, which must outlast a compaction. */
  addAlwaysOn?(rule: Rule, text: string): void;
  /** What `addAlwaysOn` adds reaches subagents too. */
  reachesSubagents?: boolean;
  /** SessionStart fires after a subagent's compaction, and not only after the main conversation's. */
  restartsSubagents?: boolean;
  /** The event on which a scoped rule is sent. A cap on its context must be for each entry. Default: PostToolUse. */
  toolEvent?: "PreToolUse" | "PostToolUse";
  /** A resumed session has lost what was sent on `toolEvent`. */
  forgetsOnResume?: boolean;
}

const TOUCHING: readonly ToolKind[] = ["read", "edit", "shell"];
/** The room that is kept for each mention of the plugin's folder, and for a piece's heading apart from its paths. */
const ROOM = 300;

function sizeOf(text: string): number {
  return text.length + (text.split(ROOT_MARK).length - 1) * ROOM;
}

/** Cuts after a line where it can, else after a word, and never inside a character. */
function cut(text: string, room: number): string[] {
  const parts: string[] = [];
  let rest = text;
  while (sizeOf(rest) > room) {
    let end = Math.min(room, rest.length);
    while (sizeOf(rest.slice(0, end)) > room) end = Math.floor(end * 0.9);
    const gap = ["\n", " "].map((each) => rest.lastIndexOf(each, end - 1) + 1).find((index) => index > end / 2);
    end = gap ?? (/[\uDC00-\uDFFF]/.test(rest.charAt(end)) ? end - 1 : end);
    parts.push(rest.slice(0, end));
    rest = rest.slice(end);
  }
  return [...parts, rest];
}

/** Hosts run hooks side by side, so each piece of a long rule says where it belongs. */
function piecesOf({ name, paths, pattern }: Rule, text: string, cap: number): RulePiece[] {
  const scope = paths ? ` for files that match ${paths.join(", ").slice(0, cap / 4)}` : "";
  const parts = cut(text, cap - scope.length - ROOM);
  return parts.map((part, index) => {
    const count = parts.length > 1 ? `, part ${index + 1} of ${parts.length}` : "";
    const whole = scope || count ? `The rule ${name}${scope}${count}:\n${part}` : part;
    const id = createHash("sha256").update(`${name}\n${whole}`).digest("hex").slice(0, 12);
    return { rule: name, id, text: whole, pattern };
  });
}

/** Each share fits one answer, even when all its pieces are wanted at once. */
function toShares(pieces: readonly RulePiece[], cap: number): RulePiece[][] {
  const shares: RulePiece[][] = [];
  let size = 0;
  for (const piece of pieces) {
    const needed = sizeOf(piece.text) + "\n\n".length;
    if (size + needed > cap || !shares.at(-1)?.push(piece)) {
      shares.push([piece]);
      size = 0;
    }
    size += needed;
  }
  return shares;
}

/**
 * The `rule` emitter of any box that has a `hook` emitter. It writes the rules' text into the box, and asks for the
 * hooks that send it: at the start of a session or subagent, after a compaction, and when a matching file is touched.
 * @example emit: { rule: (rules, packing) => deliverRules(rules, packing), hook: packHooks }
 */
export function deliverRules(rules: readonly Rule[], packing: Packing, delivery: RuleDelivery = {}): void {
  const { host, box, plugin } = packing;
  const { addAlwaysOn, reachesSubagents, restartsSubagents, forgetsOnResume, toolEvent = "PostToolUse" } = delivery;
  const has = (event: EventName, kind?: ToolKind): boolean =>
    hookSupport(host, { event, kind, result: event === "PreCompact" ? undefined : "context" }).level !== "unsupported";
  const kinds = TOUCHING.filter((kind) => has(toolEvent, kind));
  const senders = ["SessionStart", "SubagentStart", toolEvent] as const;
  const cap = Math.min(...senders.map((event) => host.maxContextLength?.(event) ?? Number.POSITIVE_INFINITY));
  const reportGap = (rule: Rule, option: string | undefined, event: EventName): void =>
    packing.report(rule, unsupported(`it has no ${event} hook that could see to that`), { option });

  const alwaysFirst = rules.toSorted((a, b) => Number(!!a.paths) - Number(!!b.paths));
  const pieces = alwaysFirst.flatMap((rule): RulePiece[] => {
    const native = !!addAlwaysOn && !rule.paths;
    const written = renderBody(packing, rule, { name: (reference) => box.runtimeName(plugin, reference, host) }).trim();
    // Only a hook knows where the plugin is.
    const text = native ? written.replaceAll(ROOT_MARK, "<the plugin's folder>") : written;
    if (text !== written)
      packing.report(rule, unsupported("this text is not told where the plugin is"), { option: "a bin" });
    if (native) addAlwaysOn(rule, text);
    if (native && reachesSubagents) return [];
    if (rule.paths ? !kinds.length : !native && !has("SessionStart")) {
      reportGap(rule, undefined, rule.paths ? toolEvent : "SessionStart");
      return [];
    }
    if (!rule.paths && !has("SubagentStart")) {
      reportGap(rule, "the reach into subagents", "SubagentStart");
      if (native) return [];
    }
    if (rule.paths && !has("PreCompact")) reportGap(rule, "the return after a compaction", "PreCompact");
    const how = rule.paths ? "a hook sends it when the agent first touches a matching file" : "hooks send it";
    packing.report(rule, native ? nativeBut("a hook sends it to subagents") : emulated(how));
    return piecesOf(rule, written, cap).map((piece) => ({ ...piece, native: native || undefined }));
  });
  if (!pieces.length) return;

  const file: RuleFile = { shares: toShares(pieces, cap) };
  packing.addText(ruleFilePath(host.name), `${JSON.stringify(file)}\n`);
  const addHook = (event: EventName, share: number, tools?: Hook["tools"]): void =>
    packing.addHook(`_rules-${event}${share ? `-${share + 1}` : ""}`, event, { job: "rules", share }, tools);
  // Where SessionStart does not fire after a compaction, the next call of a tool has to bring the rules back.
  const needsTools = ({ pattern }: RulePiece): boolean => !!pattern || (!restartsSubagents && has("SubagentStart"));
  for (const [index, share] of file.shares.entries()) {
    if (!addAlwaysOn && has("SessionStart")) addHook("SessionStart", index);
    if (share.some(({ pattern }) => !pattern) && has("SubagentStart")) addHook("SubagentStart", index);
    if (share.some(needsTools) && kinds.length) addHook(toolEvent, index, kinds);
  }
  if (pieces.some(needsTools) && has("PreCompact"))
    packing.addHook("_rules-PreCompact", "PreCompact", { job: "rules-lost" });
  if (forgetsOnResume && pieces.some(({ pattern }) => pattern))
    packing.addHook("_rules-resume", "SessionStart", { job: "rules-lost" });
}
