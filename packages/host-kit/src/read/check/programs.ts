import type { FoundHook, FoundServer } from "../model";
import { isLoopback } from "../values";
import { checkLaunch, type LaunchRules } from "./launch";
import { atMember, type Report } from "./report";

export function checkHookLaunch(hook: FoundHook, rules: LaunchRules, report: Report): void {
  const { event, command, args, type, launcher = [] } = hook;
  if (type !== "command" || command === undefined) return;
  for (const line of [command, ...launcher.map((script) => `. "${script}"`)])
    checkLaunch({ subject: `The ${event} hook`, command: line, args, place: atMember(hook, "command") }, rules, report);
}

export function checkServerLaunch(server: FoundServer, rules: LaunchRules, report: Report): void {
  const { name, command, args, url } = server;
  const subject = `The server "${name}"`;
  if (command !== undefined && /^[\w.-]+ +\S/.test(command)) {
    const message = `${subject} has a whole command line as its "command", but the host starts it without a shell.`;
    report.error(
      "server-invalid",
      message,
      'Keep the program in "command", and move the rest to "args".',
      atMember(server, "command"),
    );
  } else if (command !== undefined) checkLaunch({ subject, command, args, place: server }, rules, report);
  else if (url && /^(?:http|ws):/.test(url) && URL.canParse(url) && !url.includes("${") && !isLoopback(url)) {
    report.warning(
      "url-insecure",
      `${subject} is reached without encryption.`,
      "Use an https:// or wss:// address.",
      atMember(server, "url"),
    );
  }
}

/** Whether the matcher is there and compiles. A host with another regex dialect passes it translated, as `pattern`. */
export function checkMatcherSyntax(hook: FoundHook, host: string, report: Report, pattern = hook.matcher): boolean {
  if (!pattern || pattern === "*") return false;
  try {
    new RegExp(pattern);
    return true;
  } catch {
    const message = `The matcher "${hook.matcher}" is not a valid regular expression, so ${host} never runs this ${hook.event} hook.`;
    report.error("matcher-invalid", message, "Correct it; `.*` stands for any text.", atMatcher(hook));
    return false;
  }
}

/** The matcher stands on the handler's group, or on a flat handler itself. */
export function atMatcher({ file, path, value }: FoundHook): { file: string; path: (string | number)[] } {
  return { file, path: [...("matcher" in value ? path : path.slice(0, -2)), "matcher"] };
}
