import { posix } from "node:path";
import type { FoundJson, FoundMarkdown, FoundServer, HostView, PluginFiles } from "@hostpack/host-kit/read";
import {
  asHostReads,
  asText,
  child,
  declaredPaths,
  dropIf,
  FileTree,
  type FrontmatterDialect,
  findHooks,
  findMarkdown,
  findProcesses,
  findServers,
  findSkills,
  holdsObject,
  insidePath,
  items,
  members,
  nameByFrontmatter,
  openSources,
  quoteValues,
  readPart,
  toPlugin,
  toProcess,
} from "@hostpack/host-kit/read";
import { CLAUDE_MANIFEST } from "../box";
import { WINDOWS_SHIM } from "../windows-bins";

/** Where Claude Code looks when the manifest says nothing. */
export const CLAUDE_DEFAULTS = {
  skills: "skills",
  agents: "agents",
  commands: "commands",
  outputStyles: "output-styles",
  hooks: "hooks/hooks.json",
  mcpServers: ".mcp.json",
  lspServers: ".lsp.json",
  monitors: "monitors/monitors.json",
} as const;

/** It ends the frontmatter at the first three hyphens, wherever they stand, and mends only top-level lines. */
const DIALECT: FrontmatterDialect = {
  encodings: ["utf-8", "utf-8 with a BOM", "windows-1252"],
  fences: /^---\s*\n(.*?)---/s,
  mend: (source) =>
    quoteValues(source, /^([\w-]+: +)(\S.*)$/gm, /^(["']).*\1$/).replace(/^\t+/gm, (tabs) => "  ".repeat(tabs.length)),
  singleKeys: undefined,
  textKeys: ["description"],
};

/** As Claude Code 2.1.358 reads a plugin. It needs no manifest. */
export function readClaude(files: PluginFiles): HostView {
  const tree = new FileTree(files);
  const manifest = tree.json(CLAUDE_MANIFEST);
  const holders = [manifest, child(manifest, "experimental"), files.entry];
  const declared = (key: string): FoundJson[] => holders.flatMap((holder) => items(child(holder, key)));
  const replacing = (key: keyof typeof CLAUDE_DEFAULTS): string[] =>
    declared(key).length > 0 ? declaredPaths(declared(key)) : [CLAUDE_DEFAULTS[key]];
  const adding = (key: keyof typeof CLAUDE_DEFAULTS): FoundJson[] =>
    openSources(tree, declared(key), [CLAUDE_DEFAULTS[key]]);

  const read = <Part extends FoundMarkdown>(part: Part): Part => asHostReads(part, tree, DIALECT);

  // A folder of commands that holds a SKILL.md is one skill, and its other Markdown files are no commands.
  const skillFolders = findMarkdown(tree, replacing("commands"))
    .filter(({ file }) => posix.basename(file) === "SKILL.md")
    .map(({ file }) => posix.dirname(file));
  const isCommand = ({ file }: FoundMarkdown): boolean => !skillFolders.includes(posix.dirname(file));

  const hookSources = adding("hooks");
  const serverSources = adding("mcpServers");
  const monitors = [...replacing("monitors").flatMap((path) => items(tree.json(path))), ...declared("monitors")];
  return toPlugin(tree, {
    host: "claude",
    layout: "claude",
    manifest,
    hookSources,
    serverSources,
    skills: findSkills(tree, [...skillRoots(tree, declaredPaths(declared("skills"))), ...skillFolders], {
      nested: "nowhere",
      namedByFrontmatter: false,
    }).map(read),
    agents: findMarkdown(tree, replacing("agents")).map(nameByFrontmatter).map(read),
    commands: [
      ...findMarkdown(tree, replacing("commands")).filter(isCommand).map(read),
      ...declared("commands").flatMap((map) => mappedCommands(tree, map)),
    ],
    outputStyles: findMarkdown(tree, replacing("outputStyles")).map(nameByFrontmatter),
    hooks: hookSources.flatMap((source) => {
      // A file needs the wrapper, and a value in the manifest must not have it.
      const wrapped = child(source, "hooks");
      const fault =
        source.path.length === 0
          ? !wrapped && 'its event stands outside the "hooks" object'
          : wrapped && 'hooks in the manifest take no second "hooks" object';
      return findHooks(wrapped ?? source).map((hook) => dropIf(hook, fault));
    }),
    servers: findServers(serverSources).map((server, _, all) => dropIf(server, serverFault(server, all))),
    bins: tree
      .under("bin")
      .filter((file) => posix.dirname(file) === "bin")
      // Such a shim is only another way to start the bin beside it.
      .filter((file) => !Buffer.from(WINDOWS_SHIM).equals(tree.file(file)?.data ?? Buffer.alloc(0)))
      .map((file) => ({ file, name: posix.basename(file) })),
    languageServers: adding("lspServers").flatMap(findProcesses),
    monitors: monitors.filter(holdsObject).map((entry) => toProcess(asText(entry.value.name) ?? "", entry)),
  });
}

function skillRoots(tree: FileTree, declared: readonly string[]): string[] {
  const isLoneSkill = declared.length === 0 && !tree.isFolder("skills") && tree.file("SKILL.md");
  // An entry whose source is the marketplace's root shares skills/ with the others, and gets only what it lists.
  const { entry } = tree.source;
  if (entry?.value.skills && !entry.file.startsWith("../") && declared.length > 0) return [...declared];
  return isLoneSkill ? ["."] : [CLAUDE_DEFAULTS.skills, ...declared];
}

/** `"commands": { "ship": { "source": "./ship.md" } }`, or with the text inline as `content`. */
function mappedCommands(tree: FileTree, map: FoundJson): FoundMarkdown[] {
  return members(map).flatMap(([name, entry]) => {
    if (!holdsObject(entry)) return [];
    const { source, content, description } = entry.value;
    const inline = {
      file: entry.file,
      name,
      frontmatter: {},
      hasFrontmatter: false,
      bodyLine: 1,
      keyLines: {},
      repairs: [],
    };
    const part =
      typeof content === "string"
        ? { ...inline, body: content }
        : readPart(tree, insidePath(asText(source) ?? "") ?? "", name);
    return part ? [{ ...part, ...(typeof description === "string" && { description }) }] : [];
  });
}

function serverFault(server: FoundServer, all: readonly FoundServer[]): string | undefined {
  if (server.url !== undefined && server.command === undefined && server.value.type === undefined) {
    return 'it has a "url" and no "type"';
  }
  const twin = all.find(({ value }) => JSON.stringify(value) === JSON.stringify(server.value));
  return twin === server ? undefined : `it is configured exactly like "${twin?.name}"`;
}
