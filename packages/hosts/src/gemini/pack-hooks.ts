import { type EventName, HOME_DATA_FOLDER, type Hook, nativeBut, unsupported } from "@hostpack/core";
import { addClaudeStyleHooks, type HookEntry, launchHook, type Packing, placeHooks } from "@hostpack/host-kit";
import { GEMINI_EVENTS } from "./hook-support";
import { EXTENSION_PATH, GEMINI_HOOKS, withExtensionPath } from "./layout";
import { codec } from "./runtime";
import { FINISH_TOOL, GEMINI_TOOLS, OUTPUT_READER } from "./tool-names";

/** What picks the occasions for a hook out of a wider event of the host. */
const NARROWED: Record<string, string | undefined> = {
  SubagentStart: `^${GEMINI_TOOLS.agent[0]}$`,
  SubagentStop: `^${FINISH_TOOL}$`,
  PreCompact: "manual",
};

function matcherOf({ event, tools }: Hook, patterns: readonly string[] | undefined): string | undefined {
  const readers = event === "PostToolUse" && tools?.includes("shell") ? [OUTPUT_READER] : [];
  // 0.72.0 takes even a plain name for an unanchored regular expression.
  return NARROWED[event] ?? (patterns && `^(${[...patterns, ...readers].join("|")})$`);
}

function scriptLine(packing: Packing, hook: Hook, script: string): string {
  const standsIn = /^(Subagent|PostToolUseFailure)/.test(hook.event);
  const support = standsIn
    ? unsupported("only a hook with `run` can stand in for this event")
    : nativeBut("it speaks Gemini CLI's own format, needs bash, and lets a call through if it times out");
  packing.report(hook, support, { option: "the script", essential: standsIn });
  const data = `$HOME/${HOME_DATA_FOLDER}/${packing.plugin.name}`;
  const prepare = script.includes("PLUGIN_DATA") ? `export PLUGIN_DATA="${data}"; mkdir -p "$PLUGIN_DATA"; ` : "";
  const line = prepare + withExtensionPath(script);
  // The host blocks only for an exit code above 1 that comes with text. The brackets keep an `exit` or a comment inside.
  return hook.onError === "deny" ? `(${line}\n) || { echo "The hook ${hook.name} blocked this." >&2; exit 2; }` : line;
}

export function packHooks(hooks: Hook[], packing: Packing): void {
  const placed = placeHooks(packing, hooks, "hooks").filter(({ hook }) => hook.event in GEMINI_EVENTS);
  const entries = placed.map(({ hook, path, patterns, timeout }): HookEntry => {
    // The same line goes to bash, and on Windows to PowerShell.
    const command = path
      ? launchHook(packing, { hook, path, root: EXTENSION_PATH, codec }).portable
      : scriptLine(packing, hook, hook.command ?? "");
    // The host shows the name while the hook runs, and would otherwise show the whole command.
    const name = `${packing.plugin.name}:${hook.name}`;
    const handler = { type: "command", name, description: hook.event, command, timeout: timeout * 1000 };
    return { hook, event: GEMINI_EVENTS[hook.event as EventName], matcher: matcherOf(hook, patterns), handler };
  });
  const isBriefing = ({ hook }: HookEntry): number => Number(hook.event === "SubagentStart");
  addClaudeStyleHooks(
    packing,
    GEMINI_HOOKS,
    entries.toSorted((a, b) => isBriefing(a) - isBriefing(b)),
  );
  // Of two new inputs the host keeps the last. So a briefing comes last, and waits for the input that the others leave.
  const { BeforeTool: groups = [] } = Object(packing.json.get(GEMINI_HOOKS)?.hooks);
  for (const group of groups) if (group.matcher === NARROWED.SubagentStart) group.sequential = true;
}
