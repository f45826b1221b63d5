import type { ProsePart } from "@hostpack/core";
import type { Packing, PlacedHook } from "@hostpack/host-kit";
import { didYouMean } from "@hostpack/text";
import { parseRule } from "./permission-rules";
import { TOOL_EVENTS, TOOLS } from "./read/check/vocabulary";

// Claude Code 2.1.358 takes any text in these options of a `claude:` block, and says nothing when it matches nothing.

const TOOL_LISTS = ["tools", "disallowedTools", "allowed-tools", "disallowed-tools"];

function checkToolName(packing: Packing, file: string, option: string, name: string): void {
  if (name === "*" || name.startsWith("mcp__") || TOOLS.includes(name)) return;
  const message = `claude.${option} names ${name}, and Claude Code has no such tool.`;
  packing.warn("option-doubtful", file, message, didYouMean(name, TOOLS) ?? "Correct the name, or remove it.");
}

export function checkHookBlock(packing: Packing, { hook, patterns }: PlacedHook): void {
  const { if: rule, matcher } = hook.blocks.claude ?? {};
  const neverRuns = (cause: string): string => `Claude Code never runs the hook ${hook.name}: ${cause}.`;
  const warn = (cause: string, fix: string): void => packing.warn("option-doubtful", hook.file, neverRuns(cause), fix);
  if (typeof matcher === "string" && TOOLS.includes(/^(\w+)\([^()|?]*[ :*][^()|]*\)$/.exec(matcher)?.[1] ?? ""))
    warn("claude.matcher holds a permission rule", "Move the rule to claude.if.");
  if (typeof rule !== "string") return;
  const tool = parseRule(rule.trim())?.tool;
  if (!tool) {
    const cause = `claude.if takes one permission rule, and ${JSON.stringify(rule)} is not one`;
    const fix = 'Give one rule such as "Bash(git *)", or remove if and decide inside run().';
    packing.error("option-invalid", hook.file, neverRuns(cause), fix);
  } else if (!TOOL_EVENTS.includes(hook.event)) warn("claude.if holds only on tool events", "Remove if.");
  else if (patterns && TOOLS.includes(tool) && !new RegExp(`^(${patterns.join("|")})$`).test(tool))
    warn(`claude.if is about ${tool}, which is not among the hook's tools`, "Make the two agree.");
  else checkToolName(packing, hook.file, "if", tool);
}

export function checkToolLists(packing: Packing, { blocks, file }: ProsePart): void {
  for (const option of TOOL_LISTS) {
    const written = [blocks.claude?.[option] ?? []].flat().join(" ");
    const names = written.replace(/\(.*?\)(?=[\s,]+(?:[A-Z]|mcp__)|[\s,]*$)/g, "").match(/[^\s,]+/g) ?? [];
    for (const name of names) checkToolName(packing, file, option, name);
  }
}
