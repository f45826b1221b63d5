import { BUILT_IN_HOSTS } from "../../packages/compiler/src/hosts";
import type { Host } from "../../packages/host-kit/src/adapter";
import type { HookCell, HookSupportRule } from "../../packages/host-kit/src/hook-support";
import { allFieldCells, allHookCells, hookSupport, rulesFor } from "../../packages/host-kit/src/hook-support";
import { code, table } from "./markdown";

const MARKS = { native: "●", emulated: "◐", unsupported: "○" };

function groupBy<T>(items: readonly T[], keyOf: (item: T) => string): T[][] {
  const groups = new Map<string, T[]>();
  for (const item of items) groups.set(keyOf(item), [...(groups.get(keyOf(item)) ?? []), item]);
  return [...groups.values()];
}

/** The mark that holds for most of the cells, with a star where the host's notes say more than it does. */
function markOf(host: Host, cells: readonly HookCell[]): string {
  const isCalled = ({ event, kind }: HookCell): boolean => hookSupport(host, { event, kind }).level !== "unsupported";
  const relevant = cells.filter((cell) => !(cell.result || cell.field) || isCalled(cell));
  const levels = relevant.map((cell) => hookSupport(host, cell).level);
  const [most, other] = groupBy(levels, String).sort((a, b) => b.length - a.length);
  const level = most?.[0] ?? "unsupported";
  // What holds for an event or a kind of tool as a whole is starred once, in the event's row.
  const isRemark = (cell: HookCell, { results, fields, support, untested }: HookSupportRule): boolean =>
    (!(cell.result || cell.field) || !!(results || fields)) &&
    (!!untested || (support.level === "native" && !!support.detail));
  const hasRemark = relevant.some((cell) => rulesFor(host, cell).some((rule) => isRemark(cell, rule)));
  return MARKS[level] + (other || (level !== "unsupported" && hasRemark) ? "\\*" : "");
}

function grid(corner: string, rows: readonly HookCell[][], nameOf: (cell: HookCell) => string): string {
  const hosts = BUILT_IN_HOSTS.all;
  return table(
    [corner, ...hosts.map(({ title, notRun }) => (notRun ? `${title} (not run)` : title))],
    rows.map((cells) => [nameOf(cells[0] as HookCell), ...hosts.map((host) => markOf(host, cells))]),
  );
}

function noteRow({ events, results, fields, kinds, support, untested }: HookSupportRule): string[] {
  const subject = [
    [...(results ?? []), ...(fields ?? [])].map(code).join(", "),
    events?.join(", "),
    kinds && `${kinds.map(code).join(", ")} tools`,
  ];
  const remarks = [support.detail, untested && `untested: ${untested}`].filter(Boolean).join("; ");
  return [subject.filter(Boolean).join(" on ") || "Every hook", support.level, remarks.replaceAll("<", "\\<")];
}

function notesOn(host: Host): string {
  const unread = (["changes", "transcript"] as const)
    .filter((field) => !host.fieldReaders?.includes(field))
    .map((field): HookSupportRule => ({ fields: [field], support: hookSupport(host, { event: "PreToolUse", field }) }));
  const notRun = host.notRun && `No cell has been run in ${host.title}: ${host.notRun}.`;
  const notes = table(["Where", "Support", "Note"], [...host.hookSupport, ...unread].map(noteRow));
  return [`### Hooks in ${host.title}`, notRun, notes].filter(Boolean).join("\n\n");
}

/** A row for each event and result, then one for each field, then each host's notes. */
export function hookGrid(): string {
  const results = groupBy(allHookCells(), ({ event, result }) => `${event} ${result}`);
  const fields = groupBy(allFieldCells(), ({ field }) => field ?? "");
  return [
    grid("Event, result", results, ({ event, result }) => (result ? code(result) : `**${event}**`)),
    grid("Field", fields, ({ field = "" }) => code(field)),
    ...BUILT_IN_HOSTS.all.map(notesOn),
  ].join("\n\n");
}
