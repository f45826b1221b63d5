import fs from "node:fs";
import path from "node:path";
import type { HostSet, PlannedPlugin, Program } from "@hostpack/compiler";
import type { BoxFile, ProsePart } from "@hostpack/core";
import { fileEntry, fingerprint } from "./hash";

const SCRIPT = /\.([cm]?[jt]s|py|rb|pl|php|lua|sh|bash|zsh|fish|ps1|bat|cmd|exe|jar|wasm)$/i;
/** How hooks, servers, language servers and monitors are declared in a host's own JSON. */
const LAUNCHES = /"(command|bash|powershell|url)"\s*:/;

export function canRun({ path: file, data, executable }: BoxFile): boolean {
  return executable || SCRIPT.test(file) || (file.endsWith(".json") && LAUNCHES.test(Buffer.from(data).toString()));
}

/** From the author's own files and not from the bundle, so that a newer hostpack or bundler leaves it as it is. */
export function programPrint(dir: string, program: Program | undefined): string {
  const sources = (program?.sources ?? [])
    .map((file) => path.resolve(dir, file))
    .filter((file) => fs.existsSync(file))
    .map((file) => fingerprint(fs.readFileSync(file, "utf8").replaceAll("\r\n", "\n")));
  return fingerprint(sources.sort());
}

function shellCommands({ body }: ProsePart, { all }: HostSet): string[] {
  const commands = Object.values(body)
    .flat()
    .flatMap((piece) => {
      if (typeof piece === "string") return [];
      if (piece.kind === "shell") return [piece.command];
      if (piece.kind !== "raw") return [];
      return all.flatMap(({ inlineCommands }) => inlineCommands?.(piece.text) ?? []).map(({ command }) => command);
    });
  return [...new Set(commands)];
}

/** The author's files that ship as they are, by their path in the source. */
export function copiedFiles({ plugin, boxes }: PlannedPlugin): Map<string, BoxFile> {
  const named = boxes
    .flatMap(({ files }) => files)
    .filter(({ path: file, source }) => source === file && !/^(skills|agents|commands)\/.*\.md$/.test(file));
  const files = [
    ...named,
    ...plugin.publicFiles,
    ...Object.values(plugin.nativeFiles).flat(),
    ...plugin.skills.flatMap((skill) => skill.files),
    ...plugin.bins.flatMap((bin) => bin.verbatim ?? []),
    ...(plugin.icon ? [plugin.icon] : []),
  ];
  return new Map(files.map((file) => [file.source ?? file.path, file]));
}

function declaredCode({ plugin, hosts }: PlannedPlugin): [string, unknown][] {
  const prose = [...plugin.skills, ...plugin.agents, ...plugin.commands].flatMap((part) => {
    const own = [part.frontmatter, ...Object.values(part.blocks)].flatMap(({ hooks, mcpServers }) =>
      [hooks, mcpServers].filter(Boolean),
    );
    const found: [string, unknown[]][] = [
      [`shell commands in ${part.kind} ${part.name}`, shellCommands(part, hosts)],
      [`hooks or servers in ${part.kind} ${part.name}`, own],
    ];
    return found.filter(([, items]) => items.length);
  });
  const servers = Object.entries(plugin.mcpServers).map(([name, each]): [string, unknown] => [`server ${name}`, each]);
  const inConfig = [plugin.blocks, plugin.extensions].filter((each) => LAUNCHES.test(JSON.stringify(each)));
  return [
    ...prose,
    ...servers,
    ...(inConfig.length ? [["commands in the config", inConfig] as [string, unknown]] : []),
  ];
}

/** A fingerprint of everything in the plugin that runs on a user's machine, by label. */
export async function codeOf(dir: string, planned: PlannedPlugin): Promise<Record<string, string>> {
  const { plugin, code } = planned;
  const entries = new Map(declaredCode(planned).map(([label, value]) => [label, fingerprint(value)]));
  const owners = [...plugin.hooks, ...plugin.bins];
  // The hooks of a record share a file.
  const setFor = (file: string, print: string): void => {
    const labels = owners.filter((part) => part.file === file).map(({ kind, name }) => `${kind} ${name}`);
    for (const label of labels.length ? labels : [file.replace(/^.*node_modules\//, "")]) entries.set(label, print);
  };
  for (const [file, program] of code.programs) setFor(file, programPrint(dir, program));
  for (const { name, command } of plugin.hooks) if (command) entries.set(`hook ${name}`, fingerprint(command));
  for (const label of ["tools", "resources"] as const)
    if (plugin[label].length) entries.set(label, programPrint(dir, await code.toolsProgram(plugin[label])));
  for (const [source, file] of copiedFiles(planned)) {
    if (canRun(file)) setFor(source, fingerprint(fileEntry(file)));
  }
  return Object.fromEntries([...entries].sort(([a], [b]) => (a < b ? -1 : 1)));
}
