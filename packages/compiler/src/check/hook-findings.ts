import { figure } from "@hostpack/core";
import type { FoundHook, ReadingHost, Report } from "@hostpack/host-kit/read";
import type { Launched } from "./launched";

// Faults that can be seen both by reading a hook and by running it.

export function eventOf(host: ReadingHost, { event }: FoundHook): string {
  return host.eventName?.(event) ?? event;
}

export function reportLongContext(host: ReadingHost, launched: Launched, length: number, report: Report): void {
  const { hook, subject, place } = launched;
  const own = hook && host.reader.checks.contextCap?.(hook);
  const cap = own?.length ?? (hook && host.maxContextLength?.(eventOf(host, hook)));
  if (!cap || length <= cap) return;
  const message = `${subject} gives ${figure(length)} characters of context. ${host.title} shows the model only ${own?.shown ?? "a part"} of hook output over ${figure(cap)} characters.`;
  report.warning("hook-output-cut", message, "Shorten it, or move the details into a skill.", place);
}

/** `hosts` are all that install the plugin's layout. */
export function reportHeldPipes(
  hosts: readonly ReadingHost[],
  { subject, place }: Launched,
  child: string,
  report: Report,
): void {
  const waiting = hosts.filter(({ reader }) => reader.checks.waitsForHookPipes).map(({ title }) => title);
  if (waiting.length === 0) return;
  const who = `${waiting.join(" and ")} ${waiting.length > 1 ? "wait" : "waits"}`;
  const message = `${subject} leaves ${child} in the background, which keeps the hook's pipes open, so ${who} until it ends.`;
  report.warning("hook-holds-pipes", message, "Send the child's output elsewhere: `>/dev/null 2>&1 &`.", place);
}

export function reportIdleExit(
  host: ReadingHost,
  { subject, place }: Launched,
  code: number,
  report: Report,
  blocking = "2",
): void {
  const message = `${subject} exits ${code}, which does not block in ${host.title}: only ${blocking} does.`;
  report.warning("hook-exit-ignored", message, "To block, write the reason to stderr and exit 2.", place);
}
