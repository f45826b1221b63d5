import { BUILT_IN_HOSTS } from "../../packages/compiler/src/hosts";
import type { Host } from "../../packages/host-kit/src/adapter";
import type { HookCell } from "../../packages/host-kit/src/hook-support";
import { allFieldCells, allHookCells, hookSupport, untestedReason } from "../../packages/host-kit/src/hook-support";
import { code, table } from "./markdown";

function groupBy<T>(items: readonly T[], keyOf: (item: T) => string): Map<string, T[]> {
  const groups = new Map<string, T[]>();
  for (const item of items) groups.set(keyOf(item), [...(groups.get(keyOf(item)) ?? []), item]);
  return groups;
}

/** A row for each event and result, then one for each field. A cell lists the kinds or events that differ from the rest. */
export function hookGrid(): string {
  const notes: string[] = [];
  const noted = (note: string): string => {
    if (!notes.includes(note)) notes.push(note);
    return `<sup>${notes.indexOf(note) + 1}</sup>`;
  };

  function verdict(host: Host, cell: HookCell): string {
    const { level, detail } = hookSupport(host, cell);
    const untested = level !== "unsupported" && untestedReason(host, cell);
    return `${level}${detail ? noted(`${host.title}: ${detail}.`) : ""}${untested ? `, untested${noted(`${untested}.`)}` : ""}`;
  }

  function describe(host: Host, cells: readonly HookCell[]): string {
    const isCalled = (cell: HookCell): boolean =>
      hookSupport(host, { ...cell, result: undefined, field: undefined }).level !== "unsupported";
    const relevant = cells.filter((cell) => !(cell.result || cell.field) || isCalled(cell));
    const groups = [...groupBy(relevant, (cell) => verdict(host, cell))].sort(([, a], [, b]) => b.length - a.length);
    const [most, ...others] = groups;
    const exceptions = others.map(
      ([text, group]) => `${group.map(({ kind, event }) => code(kind ?? event)).join(" ")} ${text}`,
    );
    return [most?.[0] ?? "unsupported", ...exceptions].join("<br>");
  }

  const hosts = BUILT_IN_HOSTS.all;
  const rowName = ({ event, result }: HookCell): string => (result ? code(result) : `**${event}**`);
  const rows = [...groupBy(allHookCells(), ({ event, result }) => `${event} ${result}`).values()].map((cells) => [
    rowName(cells[0] as HookCell),
    ...hosts.map((host) => describe(host, cells)),
  ]);
  const grid = table(["Event, result", ...hosts.map(({ title }) => title)], rows);
  const fieldRows = [...groupBy(allFieldCells(), ({ field }) => field ?? "")].map(([field, cells]) => [
    code(field),
    ...hosts.map((host) => describe(host, cells)),
  ]);
  const fields = table(["Field", ...hosts.map(({ title }) => title)], fieldRows);
  return `${grid}\n\n${fields}\n\n${notes.map((note, index) => `${index + 1}. ${note}`).join("\n")}`;
}
