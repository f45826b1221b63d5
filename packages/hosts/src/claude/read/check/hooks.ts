import type { FoundHook, FoundJson, HostView } from "@hostpack/host-kit/read";
import {
  asText,
  atMatcher,
  atMember,
  checkHookLaunch,
  checkMatcherSyntax,
  checkTimeoutInSeconds,
  child,
  items,
  members,
  nearMiss,
  outsideQuotes,
  type Report,
  suggest,
} from "@hostpack/host-kit/read";
import * as z from "zod";
import { parseRule } from "../../permission-rules";
import { LAUNCH_RULES } from "./servers";
import { checkHookSettings } from "./settings";
import { EVENTS, HANDLER_KEYS, TOOL_EVENTS, TOOLS, toolPrefix } from "./vocabulary";

const common = z
  .object({
    timeout: z.number().positive(),
    if: z.string(),
    async: z.boolean(),
    statusMessage: z.string(),
    onFailure: z.enum(["continue", "block"]),
    shell: z.enum(["bash", "powershell"]),
  })
  .partial();
const HANDLERS = new Map<unknown, z.ZodType>([
  ["command", common.extend({ command: z.string().min(1), args: z.array(z.string()).optional() })],
  ["http", common.extend({ url: z.url() })],
  ["prompt", common.extend({ prompt: z.string() })],
  ["agent", common.extend({ prompt: z.string() })],
  ["mcp_tool", common.extend({ server: z.string(), tool: z.string() })],
]);
const groups = z.array(z.object({ matcher: z.string().optional(), hooks: z.array(z.object({ type: z.string() })) }));
const hooksFile = z.object({ hooks: z.record(z.string(), z.unknown()) });
const REFUSAL = "Claude Code cannot load this hook";

export function checkHooks(plugin: HostView, report: Report): void {
  for (const source of plugin.hookSources) checkSource(source, plugin, report);
  for (const hook of plugin.hooks.filter(({ event }) => EVENTS.includes(event))) {
    const schema = HANDLERS.get(hook.value.type);
    if (schema) report.shape("hook-invalid", hook, schema, REFUSAL);
    else if (typeof hook.value.type === "string") {
      const fix = "Use command, http, prompt, agent or mcp_tool.";
      report.error("hook-invalid", `Claude Code has no hook of type "${hook.type}".`, fix, atMember(hook, "type"));
    }
    // A flat handler is already reported for its shape.
    if (hook.path.at(-2) === "hooks") report.unknownKeys("hook-key-ignored", hook, HANDLER_KEYS, "Claude Code");
    checkHookLaunch(hook, LAUNCH_RULES, report);
    checkHookSettings(hook, plugin, report);
    checkTimeoutInSeconds(hook, "Claude Code", report);
    checkMatcher(hook, plugin, report);
    checkHandler(hook, plugin, report);
  }
}

function checkSource(source: FoundJson, plugin: HostView, report: Report): void {
  const isFile = source.path.length === 0;
  if (plugin.dropped.hooks.some(({ file }) => file === source.file) || child(source, "modules")) return;
  if (isFile && !report.shape("hook-invalid", source, hooksFile, "Claude Code cannot load these hooks")) return;
  for (const [event, listed] of members(child(source, "hooks") ?? source)) {
    if (!EVENTS.includes(event)) {
      const fix = suggest(event, EVENTS, "Use one of its events, such as PreToolUse.");
      report.error("hook-dropped", `Claude Code has no ${event} event, so these hooks never run.`, fix, listed);
    } else if (report.shape("hook-invalid", listed, groups, REFUSAL)) {
      for (const group of items(listed))
        report.unknownKeys("hook-key-ignored", group, ["matcher", "hooks", "description"], "Claude Code");
    }
  }
}

function checkMatcher(hook: FoundHook, plugin: HostView, report: Report): void {
  const { matcher = "", event } = hook;
  if (event === "FileChanged" || !checkMatcherSyntax(hook, "Claude Code", report) || !TOOL_EVENTS.includes(event))
    return;
  const unmatched = (name: string, fix: string): void =>
    report.warning(
      "matcher-unmatched",
      `"${name}" matches none of the tools that it seems meant for in Claude Code.`,
      fix,
      atMatcher(hook),
    );
  if (/^\w+\([^()|?]*[\s:*][^()|]*\)$/.test(matcher) && TOOLS.includes(matcher.split("(", 1)[0] ?? "")) {
    unmatched(matcher, "Match the tool's name alone, and put the rule in the hook's \"if\".");
  }
  const isExact = /^[\w|, -]+$/.test(matcher);
  for (const name of matcher.split(/[|,]/).map((part) => part.trim())) {
    const meant = isExact && !TOOLS.includes(name) ? nearMiss(name, TOOLS) : undefined;
    if (meant && !matcher.split(/\W/).includes(meant)) unmatched(name, `Write "${meant}".`);
    for (const server of plugin.servers) {
      const prefix = toolPrefix(plugin.name, server.name);
      const isShort = name.startsWith(`mcp__${server.name}__`) && !matcher.includes(prefix);
      if (isShort || (isExact && prefix.replace(/_*$/, "") === name.replace(/_*$/, "")))
        unmatched(name, `Write ${prefix}.* or a tool's full name.`);
    }
  }
}

/** Why no call passes the hook's "if", and what to do. */
export function filterFault({ event, matcher = "", value }: FoundHook): [reason: string, fix: string] | undefined {
  if (value.if !== undefined && !TOOL_EVENTS.includes(event)) return ['"if" works only on tool events', 'Remove "if".'];
  const written = asText(value.if);
  if (!written) return undefined;
  const { tool, pattern = "" } = parseRule(written) ?? {};
  const oneEach = 'Give the hook once for each rule, such as "Bash(git *)".';
  if (!tool) return [`an "if" holds one permission rule, and ${JSON.stringify(written)} is not one`, oneEach];
  const meant = TOOLS.includes(tool) ? undefined : nearMiss(tool, TOOLS);
  if (meant || tool === "*")
    return [`its "if" names ${tool}, which is no tool`, meant ? `Write "${meant}".` : 'Remove "if".'];
  if (tool === "Bash" && /^\^|\*\|\w/.test(pattern))
    return ['its "if" is a regular expression, where only * has a meaning', oneEach];
  const matched = /^[\w|, ]+$/.test(matcher) ? matcher.replace("Task", "Task|Agent").split(/\W+/) : [tool];
  if (TOOLS.includes(tool) && tool !== "Task" && !matched.includes(tool))
    return [`its "if" is about ${tool}, which its matcher leaves out`, "Make the two agree."];
  return undefined;
}

function checkHandler(hook: FoundHook, plugin: HostView, report: Report): void {
  const never = (reason: string, fix: string, key: string): void =>
    report.error(
      "hook-dropped",
      `Claude Code never runs this ${hook.event} hook, because ${reason}.`,
      fix,
      atMember(hook, key),
    );
  const fault = filterFault(hook);
  if (fault) never(...fault, "if");
  if (hook.args === undefined && hook.command?.includes("${user_config.")) {
    never(
      "a shell line may not hold ${user_config.…}",
      'Pass it in "args", or read CLAUDE_PLUGIN_OPTION_<KEY>.',
      "command",
    );
  }
  const unquoted = hook.args
    ? undefined
    : /\$\{CLAUDE_(?:PLUGIN_DATA|PROJECT_DIR)\}|=\$\{CLAUDE_PLUGIN_ROOT\}/.exec(outsideQuotes(hook.command ?? ""));
  if (unquoted) {
    const message = `The ${hook.event} hook leaves ${unquoted[0].replace("=", "")} unquoted, so it breaks when that path holds a space.`;
    report.warning("root-unquoted", message, "Put double quotes around the path.", atMember(hook, "command"));
  }
  if (hook.type !== "mcp_tool") return;
  const server = asText(hook.value.server) ?? "";
  const prefix = `plugin:${plugin.name}:`;
  const isOwn = (name: string): boolean => plugin.servers.some((own) => own.name === name);
  if (server.startsWith(prefix) ? !isOwn(server.slice(prefix.length)) : isOwn(server)) {
    const fix = `Name a server of the plugin as ${prefix}<server>.`;
    report.error(
      "tool-missing",
      `The ${hook.event} hook calls "${server}", which is no server's name in Claude Code.`,
      fix,
      atMember(hook, "server"),
    );
  }
}
