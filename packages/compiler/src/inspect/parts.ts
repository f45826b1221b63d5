import { compareText, isScopedTo, partsOf, ruleFilePath, type SupportEntry } from "@hostpack/core";
import type { ContextItem, Found, FoundMarkdown } from "@hostpack/host-kit/read";
import { declaredParts } from "@hostpack/host-kit/read";
import { nameHooks, sourcePart } from "./identity";
import type { InspectedPart, PartInHost } from "./model";
import type { InspectedSubject, View } from "./subject";

type Kind = InspectedPart["kind"];
type Identity = Omit<InspectedPart, "hosts"> & { key: string };
type Sighting = Identity & { cell: PartInHost };

const KIND_ORDER: readonly Kind[] = [
  ...(["skill", "command", "agent", "tool", "resource", "server", "hook", "bin"] as const),
  ...(["language-server", "monitor", "output-style", "rule"] as const),
];

/** Every part that any host is offered, with what each host makes of it. */
export function partsOfSubject(subject: InspectedSubject): InspectedPart[] {
  const rows = new Map<string, InspectedPart>();
  const rowOf = ({ key, kind, name, file }: Identity): InspectedPart => {
    const row = rows.get(key) ?? { kind, name, file, hosts: {} };
    rows.set(key, row);
    return row;
  };
  for (const part of subject.model ? partsOf(subject.model) : []) rowOf(identify(part.kind, part));
  for (const name of Object.keys(subject.model?.mcpServers ?? {})) {
    rowOf(identify("server", { name, file: subject.model?.configFile ?? "" }));
  }
  for (const view of subject.views) {
    for (const { cell, ...identity } of sightings(subject, view)) {
      const { hosts } = rowOf(identity);
      if (!hosts[view.host.name] || hosts[view.host.name]?.level === "absent") hosts[view.host.name] = cell;
    }
  }
  if (!subject.model) foldStandIns(rows, subject);
  for (const row of rows.values()) {
    row.hosts = Object.fromEntries(subject.views.map((view) => [view.host.name, completed(row, subject, view)]));
  }
  return [...rows.values()].sort(
    (a, b) => KIND_ORDER.indexOf(a.kind) - KIND_ORDER.indexOf(b.kind) || compareText(a.name, b.name),
  );
}

function identify(kind: Kind, { name, file }: { name: string; file: string }): Identity {
  return { key: `${kind}\0${name}`, kind, name, file };
}

function cellOf({ dropped }: Pick<Found, "dropped">, id: string, loads: string, standIn?: string): PartInHost {
  if (dropped) return { level: "absent", notes: [`skipped, because ${dropped}`] };
  return { level: standIn ? "emulated" : "native", id, loads, notes: standIn ? [standIn] : [] };
}

function sightings(subject: InspectedSubject, view: View): Sighting[] {
  const { host, plugin, context, tree } = view;
  const parts = declaredParts(plugin);
  const stands = (kind: Kind, name: string): boolean =>
    context.standing.some((item) => item.kind === kind && item.name === name);
  const idOf = (kind: Kind, name: string): string =>
    kind === "server" || kind === "output-style" ? host.reader.contextCost.idOf(plugin, kind, name) : name;
  const plain = (kind: Kind, found: readonly (Found & { name: string })[], loads: string): Sighting[] =>
    found.map((part) => ({
      ...identify(kind, {
        // A box may hold a rule from a subfolder under another name.
        name: (kind === "rule" && sourcePart(subject, view, part.file)?.name) || part.name,
        file: tree.file(part.file)?.source ?? subject.model?.configFile ?? part.file,
      }),
      cell: cellOf(part, idOf(kind, part.name), stands(kind, part.name) && kind !== "server" ? "always" : loads),
    }));

  const prose = (kind: "skill" | "command" | "agent", part: FoundMarkdown): Sighting => {
    const source = sourcePart(subject, view, part.file);
    const shown = host.reader.contextCost.showsDescriptions ? "description" : "name";
    const loads = stands(kind, part.name) ? `${shown} always, text when used` : "not listed for the model";
    const standIn = kind === "command" && !source ? host.commandStandIn : undefined;
    const cell = cellOf(part, host.reader.contextCost.idOf(plugin, kind, part.name), loads, standIn);
    if (source) return { ...identify(source.kind, source), cell };
    // Hosts name one file differently: by its folder, or by its frontmatter.
    const twin = subject.views.flatMap((other) => declaredParts(other.plugin)[`${kind}s`]).find(sameFile(part));
    return { ...identify(kind, twin ?? part), cell };
  };

  const tools = view.servers.flatMap(({ name: server, file, tools }) =>
    tools.map(({ name }): Sighting => {
      const deferred = context.onDemand.some((item) => item.kind === "tool" && item.name === name);
      const loads = !deferred
        ? "schema always"
        : stands("tool", name)
          ? "name always, schema after a search"
          : "on search";
      const id = host.mcpToolName(plugin.name, server, name);
      return { ...identify("tool", { name, file }), cell: cellOf({}, id, loads) };
    }),
  );

  const resources = view.servers.flatMap(({ file, resources = [] }) =>
    resources.map(({ name, uri }) => ({
      ...identify("resource", { name, file }),
      cell: cellOf({ dropped: host.ignoresResources }, uri, "when it is read"),
    })),
  );

  const sent = (items: readonly ContextItem[], loads: string): Sighting[] =>
    items
      .filter(({ file }) => file === ruleFilePath(host.name))
      .map((rule) => ({ ...identify("rule", rule), cell: cellOf({}, rule.id, loads, "hooks send it") }));

  return [
    // A skill that the build added by itself is no part of the source, though its cost is counted.
    ...parts.skills.filter(({ file }) => !subject.model || tree.file(file)?.source).map((part) => prose("skill", part)),
    ...parts.commands.map((part) => prose("command", part)),
    ...parts.agents.map((part) => prose("agent", part)),
    ...tools,
    ...resources,
    ...plain("server", parts.servers, "with each session"),
    ...nameHooks(subject, view, parts.hooks).map(({ found, key, name, event, file }): Sighting => {
      const matcher = found.matcher && found.matcher !== "*" ? ` for ${found.matcher.replaceAll("|", " | ")}` : "";
      return { key, kind: "hook", name, file, cell: cellOf(found, event, `at each event${matcher}`) };
    }),
    ...plain("bin", parts.bins, "on PATH"),
    ...plain("language-server", parts.languageServers, "for files of its languages"),
    ...plain("monitor", parts.monitors, "in interactive sessions"),
    ...plain("output-style", parts.outputStyles, "when the user selects it"),
    ...plain("rule", parts.rules, "not listed for the model"),
    ...sent(context.standing, "always"),
    ...sent(context.onDemand, "when a matching file is touched"),
  ];
}

function sameFile({ file }: Found): (other: Found) => boolean {
  // Several commands may stand inline in one manifest.
  return (other) => other.file === file && !file.endsWith(".json");
}

/** A built marketplace has an agent or a command as a skill of the same name where a host lacks the kind. */
function foldStandIns(rows: Map<string, InspectedPart>, { views }: InspectedSubject): void {
  for (const row of [...rows.values()].filter(({ kind }) => kind === "agent" || kind === "command")) {
    const key = `skill\0${row.name.replaceAll(":", "-")}`;
    const skill = rows.get(key);
    if (!skill || views.some(({ host }) => skill.hosts[host.name] && row.hosts[host.name])) continue;
    for (const { host } of views) {
      const cell = skill.hosts[host.name];
      if (cell) row.hosts[host.name] = cell.id ? { ...cell, level: "emulated", notes: ["it is a skill there"] } : cell;
    }
    rows.delete(key);
  }
}

/** Adds what the build reported about a part to what the files show. */
function completed(row: InspectedPart, subject: InspectedSubject, view: View): PartInHost {
  const said = view.support.filter(({ kind, name }) => kind === row.kind && name === row.name);
  const wholePartFirst = said.toSorted((a, b) => Number(Boolean(a.option)) - Number(Boolean(b.option)));
  const notes = [...new Set(wholePartFirst.flatMap(noteOf))];
  const seen = row.hosts[view.host.name] ?? binByPath(row, view, said);
  if (!seen) return { level: "absent", notes: notes.length > 0 ? notes : [whyAbsent(row, subject, view)] };
  const isStandIn = seen.level === "native" && said.some(({ level, option }) => level === "emulated" && !option);
  return {
    ...seen,
    level: isStandIn ? "emulated" : seen.level,
    notes: notes.length > 0 && seen.id ? notes : seen.notes,
  };
}

function noteOf({ level, option, detail }: SupportEntry): string[] {
  if (!detail) return [];
  const how = { native: "differs", emulated: "emulated", unsupported: "left out" }[level];
  return [option ? `${option.replace(/^the /, "")} (${how}): ${detail}` : detail];
}

/** Where `bin/` is not on PATH, the model finds a bin only when a skill gives its path. */
function binByPath({ kind, name }: InspectedPart, view: View, said: readonly SupportEntry[]): PartInHost | undefined {
  const path = `bin/${name}`;
  const { skills, commands, agents } = view.plugin;
  const isNamed = said.length > 0 || [...skills, ...commands, ...agents].some(({ body }) => body.includes(path));
  if (kind !== "bin" || !view.tree.file(path) || !isNamed) return undefined;
  return cellOf({}, path, "by its path", "it is not on PATH, so a skill gives its path");
}

function whyAbsent(
  { kind, name, file }: InspectedPart,
  { model }: InspectedSubject,
  { host, tree, plugin }: View,
): string {
  const source =
    kind === "server"
      ? model?.mcpServers[name]
      : model && partsOf(model).find((part) => part.file === file && part.name === name);
  if (source && !isScopedTo(host.name, source)) return "it is scoped to other hosts";
  if (kind === "bin") return "it is not on PATH";
  const loadsNone = tree.file(file) && !model;
  return loadsNone ? `it does not load this ${kind.replace("-", " ")}` : `the ${plugin.layout} box does not have it`;
}
