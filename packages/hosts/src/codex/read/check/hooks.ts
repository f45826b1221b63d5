import type { FoundHook, HostView } from "@hostpack/host-kit/read";
import {
  asText,
  atMatcher,
  atMember,
  checkHookLaunch,
  checkMatcherSyntax,
  checkTimeoutInSeconds,
  child,
  members,
  type Report,
} from "@hostpack/host-kit/read";
import * as z from "zod";
import { CODEX_HOOK_EVENTS } from "../hooks";

const HANDLER_KEYS = [
  "type",
  "command",
  "commandWindows",
  "timeout",
  "async",
  "statusMessage",
  "additionalContextLimit",
  "onFailure",
  "server",
  "tool",
  "input",
];
const groups = z.array(z.object({ matcher: z.string().nullish(), hooks: z.array(z.object({ type: z.string() })) }));
/** Names that other hosts give their tools. */
const FOREIGN_TOOL =
  /^(?:Read|Grep|Glob|MultiEdit|NotebookEdit|WebFetch|Task|Skill|bash|shell|exec_command|mcp__plugin_.*)$/;

export function checkHooks(plugin: HostView, report: Report): void {
  for (const [event, listed] of plugin.hookSources.flatMap((source) => members(child(source, "hooks")))) {
    if (CODEX_HOOK_EVENTS.includes(event))
      report.shape("hook-invalid", listed, groups, "Codex cannot load these hooks");
  }
  for (const hook of plugin.hooks) {
    const { args, ...value } = hook.value;
    if (hook.args?.length) {
      const message = `Codex ignores "args", so this ${hook.event} hook runs ${hook.command} alone.`;
      report.error(
        "hook-key-ignored",
        message,
        'Write the whole line in "command", with quotes around paths.',
        atMember(hook, "args"),
      );
    } else {
      checkHookLaunch(
        { ...hook, args: undefined },
        { host: "Codex", roots: ["PLUGIN_ROOT", "CLAUDE_PLUGIN_ROOT"] },
        report,
      );
    }
    report.unknownKeys("hook-key-ignored", { ...hook, value }, HANDLER_KEYS, "Codex");
    if (/\$\{?CLAUDE_PROJECT_DIR\b(?!:?-)/.test(hook.command ?? "")) {
      const fix = "Use the working folder, which is the project.";
      report.warning(
        "variable-unfilled",
        "Codex sets no CLAUDE_PROJECT_DIR for a hook.",
        fix,
        atMember(hook, "command"),
      );
    }
    checkMatcher(hook, report);
    checkTimeoutInSeconds(hook, "Codex", report);
    const server = asText(hook.value.server);
    if (hook.type === "mcp_tool" && !plugin.servers.some(({ name }) => name === server)) {
      const message = `The ${hook.event} hook calls "${server}", which is not a server of the plugin.`;
      report.warning("tool-missing", message, "Give the server's bare name.", atMember(hook, "server"));
    }
  }
}

function checkMatcher(hook: FoundHook, report: Report): void {
  const { matcher = "", event } = hook;
  // Rust's inline flags and named groups are not JavaScript's.
  const pattern = matcher.replace(/\(\?[a-zU-]+\)/g, "").replace(/\(\?(?:[a-zU-]+:|P<\w+>)/g, "(");
  if (!/Tool|Permission/.test(event) || !checkMatcherSyntax(hook, "Codex", report, pattern)) return;
  if (!matcher.split("|").every((name) => FOREIGN_TOOL.test(name))) return;
  const fix = "Use Bash, apply_patch or mcp__<server>__<tool>; Codex reads files through Bash.";
  report.warning("matcher-unmatched", `"${matcher}" matches no tool of Codex.`, fix, atMatcher(hook));
}
