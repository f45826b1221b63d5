import { servedParts } from "@hostpack/core";
import { SERVER_ENTRY } from "@hostpack/host-kit";
import type { FoundMarkdown, FoundProcess, FoundServer } from "@hostpack/host-kit/read";
import { asObject, asText, isLoopback, unpinnedPackage } from "@hostpack/host-kit/read";
import { hookReach } from "./hook-reach";
import { type CommandLine, commandsOf, type NamedHook, namedFiles, nameHooks, sourcePart } from "./identity";
import type { RunningCode } from "./model";
import { isCode, scriptsOf } from "./scripts";
import type { InspectedSubject, View } from "./subject";

/** One piece of code in one host. */
interface Sighting extends Pick<RunningCode, "kind" | "name" | "file" | "starts">, CommandLine {
  key: string;
  line?: number;
  /** Shown in place of the command. */
  runs?: string;
  url?: string | undefined;
  sees?: string[];
  can?: string[];
  uses?: string[];
  notes?: (string | false | undefined)[];
}

const KIND_ORDER: readonly RunningCode["kind"][] = [
  "hook",
  "server",
  "monitor",
  "language-server",
  "inline-command",
  "bin",
  "script",
];

/** Everything that runs, beginning with what starts automatically. */
export function codeOf(subject: InspectedSubject): { code: RunningCode[]; otherCode: string[] } {
  const merged = new Map<string, RunningCode>();
  const other = new Set<string>();
  const named = new Set<string>();
  for (const view of subject.views) {
    const found = sightings(subject, view);
    for (const sighting of found) merged.set(sighting.key, merge(merged.get(sighting.key), sighting, view));
    const paths = found.flatMap((sighting) => namedFiles(sighting, view));
    for (const path of paths) named.add(view.tree.file(path)?.source ?? path);
    // In a source tree the rest is the build's own output.
    const files = subject.model ? view.tree.source.files.filter(({ source }) => source) : view.tree.source.files;
    for (const file of files.filter(isCode)) other.add(file.source ?? file.path);
  }
  const code = [...merged.values()].sort((a, b) => KIND_ORDER.indexOf(a.kind) - KIND_ORDER.indexOf(b.kind));
  const parts = subject.model ? servedParts(subject.model).map(({ file }) => file) : [];
  for (const file of [...code.map((entry) => entry.file), ...parts, ...named]) other.delete(file);
  return { code, otherCode: [...other].sort() };
}

function merge(known: RunningCode | undefined, sighting: Sighting, { host }: View): RunningCode {
  const { kind, name, file, line, starts, command, args, url, uses } = sighting;
  const union = (
    key: "sees" | "can" | "uses" | "notes" | "urls" | "unpinned",
    more: readonly unknown[] = [],
  ): string[] => [
    ...new Set([...(known?.[key] ?? []), ...more.filter((text): text is string => typeof text === "string")]),
  ];
  const typed = [command, ...(args ?? []).map((arg) => (/^$|\s/.test(arg) ? JSON.stringify(arg) : arg))].join(" ");
  const urls = [url, ...(typed.match(/\b(?:https?|wss?):\/\/[^\s"'`<>|;)]+/g) ?? [])];
  return {
    ...(known ?? { kind, name, file, ...(line !== undefined && { line }), starts }),
    launches: [...(known?.launches ?? []), { host: host.name, runs: sighting.runs ?? url ?? typed }],
    sees: union("sees", sighting.sees),
    can: union("can", sighting.can),
    ...(uses && { uses: union("uses", uses) }),
    notes: union("notes", sighting.notes),
    urls: union("urls", urls).filter((address) => !isLoopback(address)),
    unpinned: union("unpinned", commandsOf(sighting).map(unpinnedPackage)),
  };
}

function sightings(subject: InspectedSubject, view: View): Sighting[] {
  const { plugin, tree, host } = view;
  const { partHooks } = host.reader;
  const origin = (file: string): string => tree.file(file)?.source ?? subject.model?.configFile ?? file;
  const program = (kind: Sighting["kind"], { name, file, command, args }: FoundProcess, starts: string): Sighting => {
    const launch = { command, args: kind === "monitor" ? undefined : args };
    return { key: `${kind}\0${name}`, kind, name, file: origin(file), starts, ...launch };
  };
  const invocable = [...plugin.skills, ...plugin.commands];
  return [
    ...nameHooks(subject, view, plugin.hooks).map((hook) => hookSighting(hook, view)),
    ...invocable.flatMap((part) =>
      nameHooks(subject, view, partHooks?.(part) ?? []).map((hook) => {
        const sighting = hookSighting(hook, view);
        const starts = `${sighting.starts}, once ${part.name} has been used`;
        return { ...sighting, key: `${part.file}\0${hook.key}`, file: origin(part.file), starts };
      }),
    ),
    ...plugin.servers.map((server) => ({
      ...program("server", server, "with each session"),
      ...serverFacts(server, view),
    })),
    ...plugin.monitors.map((monitor) => {
      const skill = /^on-skill-invoke:(.+)/.exec(asText(monitor.value.when) ?? "")?.[1];
      const starts = skill ? `when ${skill} is used` : "with each interactive session";
      return { ...program("monitor", monitor, starts), can: ["add context"] };
    }),
    ...plugin.languageServers.map((server) => {
      const extensions = Object.keys(asObject(server.value.extensionToLanguage ?? server.value.fileExtensions) ?? {});
      const sees = [`the project's ${extensions.join(", ") || "source"} files`];
      return { ...program("language-server", server, "for files of its languages"), sees, can: ["add context"] };
    }),
    ...invocable.flatMap((part) =>
      inlineCommandsOf(part, view).map(({ command, line }): Sighting => {
        const name = sourcePart(subject, view, part.file)?.name ?? part.name;
        const place = subject.model ? { file: origin(part.file) } : { file: part.file, line };
        const starts = `when ${name} is used`;
        const key = `inline\0${part.file}\0${line}\0${command}`;
        return { key, kind: "inline-command", name, ...place, starts, command, can: ["add context"] };
      }),
    ),
    ...scriptsOf(view).map(({ kind, name, path }): Sighting => {
      const file = tree.file(path)?.source ?? path;
      return { key: `${kind}\0${file}`, kind, name, file, starts: "when the model runs it", runs: path };
    }),
  ];
}

function inlineCommandsOf({ body, bodyLine }: FoundMarkdown, { host }: View): { command: string; line: number }[] {
  let [line, counted] = [bodyLine, 0];
  return (host.inlineCommands?.(body) ?? []).map(({ command, index }) => {
    line += body.slice(counted, index).split("\n").length - 1;
    counted = index;
    return { command: command.trim(), line };
  });
}

function hookSighting(hook: NamedHook, view: View): Sighting {
  const { key, name, file, found, resident, source } = hook;
  const { type, value, command, args } = found;
  const isForModel = type === "prompt" || type === "agent";
  const tool = `${asText(value.tool)} of the server ${asText(value.server)}`;
  const others: Record<string, string | undefined> = {
    mcp_tool: resident ? "inside the plugin's own server" : `the tool ${tool}`,
    prompt: `a model, with the prompt: ${asText(value.prompt)}`,
    agent: `a subagent, with the prompt: ${asText(value.prompt)}`,
  };
  const reach = hookReach(hook, view);
  return {
    ...{ key, kind: "hook", name, file, command, args },
    ...reach,
    starts: source?.background ? `${reach.starts}, in the background` : reach.starts,
    runs: Object.hasOwn(others, type) ? others[type] : undefined,
    url: type === "http" ? asText(value.url) : undefined,
    notes: [
      type === "http" && "What it sees is sent to that address.",
      value.if !== undefined && !view.host.readsHookFilter && `${view.host.title} ignores its "if" filter.`,
      found.launcher && "hostpack.sh or hostpack.ps1, beside it, starts it, and looks for a Node that is off the PATH.",
      isForModel && "No code of the plugin runs: a model decides.",
      resident && `Resident in ${view.host.title}: the running server answers, and no process starts.`,
      source?.background && "The host does not wait for it, and it can outlast the session.",
      (source ? source.onError === "deny" : value.onFailure === "block") &&
        "If this hook fails, the action is blocked.",
    ],
  };
}

function serverFacts(server: FoundServer, { host, servers }: View): Partial<Sighting> {
  const isRemote = server.command === undefined;
  const tools = servers.find(({ name }) => name === server.name)?.tools;
  const helper = host.reader.serverHelper?.(server);
  const effect = (annotations: unknown): string => {
    const { readOnlyHint, destructiveHint } = asObject(annotations) ?? {};
    return readOnlyHint ? "read-only" : destructiveHint === false ? "writes" : "destructive";
  };
  return {
    ...(isRemote && { url: server.url, command: helper, args: undefined }),
    sees: [
      "calls to its tools",
      ...(!isRemote && host.serverInheritsEnvironment ? ["the host's environment variables"] : []),
    ],
    can: tools?.map(({ name, annotations }) => `${name} (${effect(annotations)})`),
    notes: [
      isRemote && "It is remote: what it sees leaves this machine.",
      helper && `To get its headers, the host runs: ${helper}`,
      !tools &&
        !server.args.some((arg) => arg.endsWith(SERVER_ENTRY)) &&
        "Its tools cannot be known without running it.",
    ],
  };
}
