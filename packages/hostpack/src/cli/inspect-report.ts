import { titleOf } from "@hostpack/compiler";
import type {
  BudgetUse,
  HostCost,
  InspectedPart,
  InspectedPlugin,
  InspectResult,
  PartInHost,
  RunningCode,
  TextSize,
} from "@hostpack/compiler/inspect";
import {
  brokenNote,
  casualties,
  codeCounts,
  collect,
  hostLimit,
  isOverview,
  kindName,
  PLUS_NOTE,
  plural,
  roomUsed,
  standingTokens,
  uncountedNote,
} from "@hostpack/compiler/inspect";
import { figure, type HostName } from "@hostpack/core";
import { printable, styled } from "./output";
import { table, tableWidth, wrap } from "./table";

export interface ReportOptions {
  /** Add every command, note and name, and the exact text. */
  full: boolean;
  columns: number;
}

const BAR_CELLS = 10;
const MOST_NAMES = 6;
const MARKS = { native: ["green", "●"], emulated: ["yellow", "◐"], absent: ["dim", "○"] } as const;

export function inspectReport(result: InspectResult, options: ReportOptions): string {
  const overview = isOverview(result);
  const blocks = [
    ...(overview ? overviewBlocks(result, options) : []),
    ...(overview && !options.full ? [] : result.plugins.flatMap((plugin) => pluginBlocks(plugin, options))),
  ];
  const hint = overview ? "--plugin NAME shows one plugin." : "--full adds each command, note and the exact text.";
  return [...blocks, ...(options.full ? [] : [[styled("dim", hint)]])].map((lines) => lines.join("\n")).join("\n\n");
}

function heading(title: string, aside = ""): string {
  return `${styled("bold", title)}${aside && `  ${styled("dim", aside)}`}`;
}

function names(all: readonly string[], { full }: ReportOptions): string {
  const shown = full || all.length <= MOST_NAMES + 1 ? all : all.slice(0, MOST_NAMES);
  return (
    printable(shown.join(", ")) + (shown.length < all.length ? ` and ${figure(all.length - shown.length)} more` : "")
  );
}

function pluginBlocks(plugin: InspectedPlugin, options: ReportOptions): string[][] {
  const { name, version, costs } = plugin;
  const [uncounted, broken] = [uncountedNote(plugin), brokenNote(plugin)];
  const costRows = costs.flatMap(({ host, standing, onDemand, budgets }) =>
    (budgets.length ? budgets : [undefined]).map((budget, index) => [
      ...(index === 0 ? [titleOf(host), size(standing), size(onDemand)] : ["", "", ""]),
      budget ? budgetLine(budget, budgets.length > 1) : styled("dim", "no limit known"),
    ]),
  );
  return [
    [heading(printable(name), printable(version ?? "")), ...(broken ? [styled("red", broken)] : [])],
    [heading("Whose code runs"), ...codeLines(plugin, options)],
    [
      heading("What it costs", "in characters, and ~estimated tokens"),
      ...table([dim(["", "Every request", "On demand", "Room for skills"]), ...costRows], options.columns),
      ...table([...overflows(costs, options), ...(uncounted ? [[printable(uncounted)]] : [])], options.columns),
    ],
    [heading("What loads when", "● native  ◐ emulated  ○ absent"), ...partLines(plugin, options)],
    ...(options.full ? costs.map(exactText) : []),
  ];
}

function dim(cells: readonly string[]): string[] {
  return cells.map((cell) => cell && styled("dim", cell));
}

function size({ characters, tokens }: TextSize): string {
  return `${figure(characters)} ${styled("dim", `~${figure(tokens)}`)}`;
}

function budgetLine(budget: BudgetUse, withModels: boolean): string {
  const room = budget.limit - budget.builtIn;
  const filled = Math.min(BAR_CELLS, Math.ceil((BAR_CELLS * budget.needed) / room));
  const bar = styled(casualties(budget).length > 0 ? "red" : "cyan", "█".repeat(filled));
  const amount = `${roomUsed(budget)} of ${figure(room)}${budget.unit === "tokens" ? " tokens" : ""}`;
  const models = withModels ? ` ${styled("dim", `(${budget.models})`)}` : "";
  return `${bar}${styled("dim", "░".repeat(BAR_CELLS - filled))} ${amount}${models}`;
}

function overflows(uses: readonly { host: HostName; budgets: BudgetUse[] }[], options: ReportOptions): string[][] {
  return uses.flatMap(({ host, budgets }) =>
    budgets.flatMap((budget) => {
      const where = `In ${titleOf(host)}${budgets.length > 1 ? ` on ${budget.models}` : ""}`;
      return casualties(budget).map(({ what, ids }) => [
        `${styled("red", `${where}, ${what}:`)} ${names(ids, options)}`,
      ]);
    }),
  );
}

function codeLines(plugin: InspectedPlugin, options: ReportOptions): string[] {
  const { code, packages, otherCode } = plugin;
  const scripts = code.filter(({ kind }) => kind === "script");
  const folded = options.full || scripts.length <= 3 ? [] : scripts;
  const line = (label: string, values: readonly string[]): string[][] =>
    values.length > 0 ? [[label, names(values, options)]] : [];
  const rows = [
    ...code.filter((entry) => !folded.includes(entry)).flatMap((entry) => codeRows(entry, plugin, options)),
    ...line(
      plural(folded.length, "script"),
      folded.map(({ name }) => name),
    ),
    ...line(
      "bundled",
      packages.map(({ name, version, license }) => `${name} ${version} (${license})`),
    ),
    ...[["remote", "urls"] as const, ["unpinned", "unpinned"] as const].flatMap(([label, key]) =>
      collect(plugin, key).map((value, index) => [index === 0 ? styled("yellow", label) : "", printable(value)]),
    ),
    ...line("other code", otherCode),
  ];
  return table(rows.length > 0 ? rows : [["None."]], options.columns);
}

function codeRows(entry: RunningCode, { hosts }: InspectedPlugin, { full }: ReportOptions): string[][] {
  const { kind, name, file, starts, sees, can, uses, notes, launches } = entry;
  const powers = full ? can : (uses ?? can);
  const isOwn = uses !== undefined || kind === "bin" || kind === "script" || (kind === "server" && can.length > 0);
  const limit = hostLimit(entry, hosts);
  const clauses = [
    starts,
    limit && `${limit.label.toLowerCase()} ${limit.titles.join(limit.titles.length > 2 ? ", " : " and ")}`,
    sees.length > 0 && (full || kind === "hook") && `sees ${sees.join(", ")}`,
    powers.length > 0 &&
      (full || kind !== "inline-command") &&
      `${kind === "server" ? "tools:" : "can"} ${powers.join(", ")}`,
  ];
  const commands = full
    ? launches.map(({ host, runs }) => `${titleOf(host)}: ${runs}`)
    : isOwn
      ? []
      : [launches[0]?.runs ?? ""];
  const details = full ? [...notes, entry.line ? `${file}:${entry.line}` : file] : [];
  return [
    [`${kindName(kind)} ${styled("bold", printable(name))}`, printable(clauses.filter(Boolean).join("; "))],
    ...[...commands, ...details].map((text) => ["", styled("dim", printable(text))]),
  ];
}

function partLines({ parts, hosts }: InspectedPlugin, { full, columns }: ReportOptions): string[] {
  if (parts.length === 0) return table([["It has no parts."]]);
  const label = ({ kind, name }: InspectedPart): string => `${kindName(kind)} ${printable(name)}`;
  const mark = ({ level }: PartInHost): string => styled(MARKS[level][0], MARKS[level][1]);
  const named = (cell: PartInHost): string => `${mark(cell)} ${printable(cell.id ?? "")}`;
  const cells = (part: InspectedPart): PartInHost[] => hosts.flatMap((host) => part.hosts[host] ?? []);
  if (full) {
    return parts.flatMap((part) => [
      `  ${styled("bold", label(part))}`,
      ...table(
        cells(part).map((cell, index) => {
          const remarks = printable([cell.loads ?? [], cell.notes].flat().join("; "));
          return [`  ${hosts.map(titleOf)[index]}`, `${named(cell)}${cell.id ? "  " : ""}${remarks}`];
        }),
        columns,
      ),
    ]);
  }
  // The widest of these layouts that fits: all names, names without the part's own, or marks and the first host's name.
  const titles = hosts.map(titleOf);
  const layouts = [
    [dim(["", ...titles]), ...parts.map((part) => [label(part), ...cells(part).map(named)])],
    [
      dim(["", ...titles]),
      ...parts.map((part) => [part.kind === "hook" ? label(part) : kindName(part.kind), ...cells(part).map(named)]),
    ],
  ];
  const narrow = [
    dim([...titles, ""]),
    ...parts.map((part) => {
      const id = cells(part).find((cell) => cell.id)?.id ?? part.name;
      return [...cells(part).map(mark), part.kind === "hook" ? label(part) : `${kindName(part.kind)} ${printable(id)}`];
    }),
  ];
  return table(layouts.find((rows) => tableWidth(rows) <= columns) ?? narrow);
}

function exactText({ host, standing, onDemand }: HostCost): string[] {
  const lines = standing.items.flatMap(({ text = "" }) => text.split("\n").map((line) => `  │ ${printable(line)}`));
  const sizes = onDemand.items.map((item) => [`${kindName(item.kind)} ${printable(item.id)}`, size(item)]);
  return [
    heading(`In every request to ${titleOf(host)}'s model`),
    ...(lines.length > 0 ? lines : ["  Nothing."]),
    ...(sizes.length > 0 ? [heading("On demand"), ...table(sizes)] : []),
  ];
}

function overviewBlocks({ marketplace, plugins }: InspectResult, options: ReportOptions): string[][] {
  const { name = "", together = [], remote = [] } = marketplace ?? {};
  const hosts = together.map(({ host }) => host);
  const rows = plugins.map((plugin) => {
    const flags = [
      collect(plugin, "urls").length > 0 && "remote",
      collect(plugin, "unpinned").length > 0 && "unpinned",
      plugin.brokenIn.length > 0 && "has errors",
    ];
    const tokens = (host: HostName): string => {
      const cost = plugin.costs.find((each) => each.host === host);
      return cost ? standingTokens(cost) : styled("dim", "absent");
    };
    const runs = [codeCounts(plugin.code), ...flags.map((flag) => flag && styled("yellow", flag))];
    return [printable(plugin.name), ...hosts.map(tokens), runs.filter(Boolean).join(", ")];
  });
  const bars = together.flatMap(({ host, budgets }) =>
    budgets.map((budget, index) => [index === 0 ? titleOf(host) : "", budgetLine(budget, budgets.length > 1)]),
  );
  const unread = `Not read: ${plural(remote.length, "plugin")} from other places: ${names(remote, options)}`;
  return [
    [
      heading(printable(name), `${plural(plugins.length, "plugin")}, with ~estimated tokens in every request`),
      ...(rows.length > 0 ? table([dim(["", ...hosts.map(titleOf), "Code"]), ...rows], options.columns) : []),
      ...(rows.flat().some((cell) => /^~[\d,]+\+$/.test(cell)) ? table([dim([PLUS_NOTE])]) : []),
    ],
    bars.length > 0
      ? [
          heading("Room for skills, with all installed"),
          ...table(bars),
          ...table(overflows(together, options), options.columns),
        ]
      : [],
    remote.length > 0 ? wrap(unread, options.columns) : [],
  ].filter((lines) => lines.length > 0);
}
