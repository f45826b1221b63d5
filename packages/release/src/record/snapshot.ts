import path from "node:path";
import { BUILT_IN_HOSTS, type BuildPlan, type PlannedPlugin } from "@hostpack/compiler";
import type {
  Agent,
  Bin,
  Command,
  Hook,
  Part,
  Plugin,
  ProsePart,
  Resource,
  Rule,
  Selector,
  Skill,
  Tool,
} from "@hostpack/core";
import { servedParts } from "@hostpack/core";
import { canRun, codeOf, copiedFiles } from "./code";
import { standingContext } from "./context";
import { boxHash, fileEntry, fingerprint } from "./hash";
import type { PartSurface, Snapshot, Surface } from "./record";

export const CHANGELOG = /^changelog(\.(md|txt))?$/i;

function selectorName(selector: Selector): string {
  if (typeof selector === "string") return selector;
  return "server" in selector
    ? ["mcp", selector.server, selector.tool ?? []].flat().join(":")
    : `tool:${selector.name}`;
}

/** Leaves out what is empty or off, so that an option that a later hostpack adds changes no fingerprint. */
function printOf(options: object): string {
  const isSet = (value: unknown): boolean =>
    value !== undefined && value !== false && !["{}", "[]"].includes(JSON.stringify(value));
  return fingerprint(Object.fromEntries(Object.entries(options).filter(([, value]) => isSet(value))));
}

function byHost({ blocks }: Part, key: string): Record<string, string> | undefined {
  const given = Object.entries(blocks).flatMap(([host, block]) => (block[key] ? [[host, String(block[key])]] : []));
  return given.length ? Object.fromEntries(given) : undefined;
}

/** Tools as a Markdown part's frontmatter or a host's block lists them. */
function listedTools({ frontmatter, blocks }: ProsePart, key: string): string[] {
  const lists = [frontmatter, ...Object.values(blocks)].flatMap((each) => each[key] ?? []);
  return lists.flatMap((list) => String(list).match(/[^\s,(]+(\([^)]*\))?/g) ?? []);
}

function describeProse(part: Skill | Agent | Command | Rule): Omit<PartSurface, "kind" | "name"> {
  const { name: _name, file: _file, files: _files, scripts: _scripts, ...options } = part as Skill;
  const { name: _written, ...frontmatter } = part.frontmatter;
  // A body is the same in every box unless it is a function, and a box that is added later must not count.
  const body = [...new Set(Object.values(part.body).map(fingerprint))];
  const tools = part.kind === "agent" ? [...(part.tools ?? []).map(selectorName), ...listedTools(part, "tools")] : [];
  const allowed = [...(options.allowedTools ?? []).map(selectorName), ...listedTools(part, "allowed-tools")];
  return {
    content: fingerprint(body),
    about: part.description ? fingerprint(part.description) : undefined,
    definition: printOf({ ...options, frontmatter, body, evals: undefined, pattern: undefined }),
    aliases: byHost(part, "name"),
    arguments: part.arguments.length ? part.arguments : undefined,
    invocation: part.kind === "skill" ? part.invocation : undefined,
    paths: part.kind === "rule" ? part.paths : undefined,
    tools: tools.length || (part as Agent).tools ? tools : undefined,
    allowedTools: allowed.length ? allowed : undefined,
  };
}

function describeHook(hook: Hook, code: string): Omit<PartSurface, "kind" | "name"> {
  const { name: _name, file: _file, results, ...options } = hook;
  return {
    content: code,
    definition: printOf(options),
    event: hook.event,
    tools: hook.tools?.map(selectorName),
    matchers: byHost(hook, "matcher"),
    results,
    onError: hook.onError,
    background: hook.background,
  };
}

function describeTool({ name: _name, file: _file, ...options }: Tool): Omit<PartSurface, "kind" | "name"> {
  const { description, inputSchema: input, outputSchema: output, effect, openWorld } = options;
  const about = fingerprint(description);
  return { content: about, about, definition: printOf(options), effect, openWorld, input, output };
}

function describeResource({ name: _name, file: _file, ...options }: Resource): Omit<PartSurface, "kind" | "name"> {
  const { uri, description } = options;
  return { content: fingerprint(uri), about: fingerprint(description), definition: printOf(options), uri };
}

function describeParts(plugin: Plugin, code: Surface["code"]): PartSurface[] {
  const { skills, agents, commands, rules, hooks, tools, resources, bins } = plugin;
  const describe = (
    part: Skill | Agent | Command | Rule | Hook | Tool | Resource | Bin,
  ): Omit<PartSurface, "kind" | "name"> => {
    const own = code[`${part.kind} ${part.name}`] ?? "";
    if (part.kind === "hook") return describeHook(part, own);
    if (part.kind === "bin") return { content: own, definition: printOf(part.blocks) };
    if (part.kind === "resource") return describeResource(part);
    return part.kind === "tool" ? describeTool(part) : describeProse(part);
  };
  return [...skills, ...agents, ...commands, ...rules, ...hooks, ...tools, ...resources, ...bins].map((part) => ({
    kind: part.kind,
    name: part.name,
    hosts: part.hosts,
    ...describe(part),
  }));
}

function describeOther(planned: PlannedPlugin): Surface["other"] {
  const { description, displayName, server, extensions, blocks } = planned.plugin;
  const { author, license, homepage, repository, keywords } = planned.plugin;
  const files = [...copiedFiles(planned)].filter(([, file]) => !canRun(file));
  return {
    "the config": printOf({ description, displayName, server, extensions, blocks }),
    "package.json": printOf({ author, license, homepage, repository, keywords }),
    ...Object.fromEntries(files.map(([source, file]) => [source, fingerprint(file.data)])),
  };
}

/** Describes a planned plugin as its release record will. */
export async function takeSnapshot(plan: BuildPlan, planned: PlannedPlugin, hostpack: string): Promise<Snapshot> {
  const { plugin } = planned;
  const code = await codeOf(path.join(plan.dir, planned.folder), planned);
  const versions = new Map<string, Set<string>>();
  for (const { name, version } of planned.boxes.flatMap((box) => box.packages))
    versions.set(name, (versions.get(name) ?? new Set<string>()).add(version));
  const boxes = planned.boxes.map((box) => {
    const files = Object.fromEntries(box.files.map((file) => [file.path, fileEntry(file)]));
    const added = box.layout.readers.filter((host) => !BUILT_IN_HOSTS.all.includes(host));
    const hostFiles = added.flatMap(({ ownFiles }) => ownFiles?.source ?? []);
    const { manifestPath: manifest, ownBranch } = box.layout;
    const forVerify = added.length > 0 && { manifest, hostFiles };
    return [box.name, { hash: boxHash(files), files, ...forVerify, ...(ownBranch && { ownBranch, manifest }) }];
  });
  const surface: Surface = {
    parts: describeParts(plugin, code),
    server: servedParts(plugin).length ? plugin.server.name : undefined,
    settings: Object.fromEntries(Object.entries(plugin.settings).map(([key, setting]) => [key, { ...setting }])),
    code,
    other: describeOther(planned),
    packages: Object.fromEntries([...versions].map(([name, all]) => [name, [...all].join(", ")])),
    context: await standingContext(planned),
  };
  return { plugin: plugin.name, version: plugin.version, hostpack, boxes: Object.fromEntries(boxes), surface };
}
