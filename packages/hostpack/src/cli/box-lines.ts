// What the build's report says of each box.
import { type BuiltBox, type HostSet, titleOf } from "@hostpack/compiler";
import type { SupportEntry } from "@hostpack/core";
import { counted, printable, styled } from "./output";

const MAX_NOTES = 8;
const COLUMNS = 100;
/** Where the text beside a heading starts. */
const MARGIN = 38;
const VERDICTS = { unsupported: "left out", emulated: "emulated", native: "differs" } as const;

function size(bytes: number): string {
  return bytes < 1e6 ? `${(bytes / 1e3).toFixed(1)} kB` : `${(bytes / 1e6).toFixed(1)} MB`;
}

export function headingOf(name: string, { files, bytes }: { files: number; bytes: number }): string {
  return `  ${styled("bold", name.padEnd(14))}${counted(files, "file").padStart(10)}${size(bytes).padStart(10)}`;
}

function subjectOf({ kind, name, option }: SupportEntry): string {
  return kind === "settings" ? kind : `${kind} ${name}${option ? `, ${option}` : ""}`;
}

/** A line for each thing that is not simply native, with the reason. */
export function boxLines(box: BuiltBox, hosts: HostSet): string[] {
  const entries = box.support.filter(({ level, detail }) => level !== "native" || detail);
  const notes = entries.map((entry) => {
    const why = styled("dim", `(${printable(entry.detail ?? "")})`);
    return `    ${VERDICTS[entry.level]} in ${titleOf(entry.host)}: ${printable(subjectOf(entry))} ${why}`;
  });
  const more =
    notes.length > MAX_NOTES + 1 ? [`    and ${notes.length - MAX_NOTES} more: see hostpack inspect, or --json`] : [];
  const notRun = hosts
    .installing([box.name])
    .flatMap(({ title, notRun }) => (notRun ? [`    not run in ${title} ${styled("dim", `(${notRun})`)}`] : []));
  return [headingOf(box.name, box), ...notRun, ...(more.length ? notes.slice(0, MAX_NOTES) : notes), ...more];
}

/** As many of the names as there is room for, and the number of the others. */
function fitted(names: readonly string[], room: number): string {
  for (let shown = names.length; shown > 0; shown--) {
    const text = names.slice(0, shown).join(", ") + (shown < names.length ? ` and ${names.length - shown} more` : "");
    if (text.length <= room) return text;
  }
  return counted(names.length, "part");
}

/** Beside the heading, a line for each verdict that names the parts. It is about the hosts that install the box. */
export function briefBoxLines(box: BuiltBox, hosts: HostSet): string[] {
  const installing = hosts.installing([box.name]);
  const entries = box.support.filter(({ host, detail }) => detail && installing.some(({ name }) => name === host));
  const verdicts = Object.entries(VERDICTS).flatMap(([level, verdict]) => {
    // That an option is left out must not read as if its part were.
    const names = entries
      .filter((entry) => entry.level === level)
      .map((entry) => {
        const part = subjectOf({ ...entry, option: undefined });
        return printable(level === "unsupported" && entry.option ? `${entry.option} of ${part}` : part);
      });
    const label = level === "unsupported" ? styled("yellow", verdict) : verdict;
    return names.length ? [`${label}: ${fitted([...new Set(names)], COLUMNS - MARGIN - verdict.length - 2)}`] : [];
  });
  const notRun = installing.flatMap(({ title, notRun }) => (notRun ? [styled("yellow", `not run in ${title}`)] : []));
  const [first = styled("dim", "all native"), ...others] = [...notRun, ...verdicts];
  return [`${headingOf(box.name, box)}  ${first}`, ...others.map((line) => " ".repeat(MARGIN) + line)];
}
