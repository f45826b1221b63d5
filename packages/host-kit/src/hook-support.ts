import {
  EVENT_RESULTS,
  type EventName,
  fieldsOf,
  type HookField,
  isSharedEvent,
  isToolEvent,
  NATIVE,
  type ResultKey,
  type Support,
  TOOL_KINDS,
  type ToolKind,
  unsupported,
} from "@hostpack/core";
import type { HostFacts } from "./facts";

/** A cell is one combination of event, result or field, and tool kind. A rule covers each cell that matches all that it names. */
export interface HookSupportRule {
  events?: readonly EventName[];
  results?: readonly ResultKey[];
  fields?: readonly HookField[];
  kinds?: readonly ToolKind[];
  support: Support;
  /** Why no test can show these cells in the real host. */
  untested?: string;
}

/**
 * The cases in which a host's support for hooks is not simply native. The build's report, the grid in the docs and the
 * host tests all read it.
 */
export type HookSupportTable = readonly HookSupportRule[];

export interface HookCell {
  event: string;
  /** Absent: whether the hook is called at all. */
  result?: ResultKey;
  /** In place of a result: something that the hook reads. */
  field?: HookField;
  kind?: ToolKind;
}

function covers<T>(values: readonly T[] | undefined, value: T | undefined): boolean {
  return !values || (value !== undefined && values.includes(value));
}

export function rulesFor(host: HostFacts, { event, result, field, kind }: HookCell): HookSupportRule[] {
  return host.hookSupport.filter(
    (rule) =>
      covers<string>(rule.events, event) &&
      covers(rule.results, result) &&
      covers(rule.fields, field) &&
      covers(rule.kinds, kind),
  );
}

/** The weakest support among the rules that cover the cell. */
export function hookSupport(host: HostFacts, cell: HookCell): Support {
  const { field } = cell;
  if ((field === "changes" || field === "transcript") && !host.fieldReaders?.includes(field))
    return unsupported(`its adapter has no reader for ${field}, so a hook that asks for it fails`);
  if (!isSharedEvent(cell.event)) {
    return host.ownEvents?.includes(cell.event) ? NATIVE : unsupported("it has no such event");
  }
  const supports = rulesFor(host, cell).map(({ support }) => support);
  const atLevel = (level: Support["level"]): Support | undefined =>
    supports.find((each) => each.level === level && each.detail);
  return atLevel("unsupported") ?? atLevel("emulated") ?? atLevel("native") ?? NATIVE;
}

/** Every cell of the grid for the shared events: event, by result, by tool kind. */
export function allHookCells(): HookCell[] {
  return Object.entries(EVENT_RESULTS).flatMap(([event, results]) =>
    [undefined, ...results].flatMap((result) =>
      (isToolEvent(event) ? TOOL_KINDS : [undefined]).map((kind) => ({ event, result, kind })),
    ),
  );
}

/** The cells for what hooks read: event, by field. */
export function allFieldCells(): HookCell[] {
  return Object.keys(EVENT_RESULTS).flatMap((event) => fieldsOf(event).map((field) => ({ event, field })));
}

/** Why no test shows a supported cell in the real host; nothing when one does. */
export function untestedReason(host: HostFacts, cell: HookCell): string | undefined {
  return host.notRun ?? rulesFor(host, cell).find(({ untested }) => untested)?.untested;
}
