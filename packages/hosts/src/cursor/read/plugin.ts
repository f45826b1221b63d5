import type { FoundJson, HostView, PluginFiles } from "@hostpack/host-kit/read";
import {
  asText,
  child,
  declaredPaths,
  dropIf,
  FileTree,
  findHooks,
  findMarkdown,
  findServers,
  findSkills,
  items,
  openSources,
  toPlugin,
} from "@hostpack/host-kit/read";
import { CLAUDE_MANIFEST } from "../../claude/box";
import { OTHER_EVENTS } from "../facts";
import { CURSOR_EVENTS, CURSOR_MANIFEST, HOOKS_FILE, SERVERS_FILE } from "../layout";

export const ALL_EVENTS = [...Object.values(CURSOR_EVENTS), ...Object.keys(OTHER_EVENTS)];

/** Only Cursor's own layout. What it makes of the others was seen too little to describe. */
export function readCursor({ entry: _, ...files }: PluginFiles): HostView | undefined {
  const tree = new FileTree(files);
  if (!tree.file(CURSOR_MANIFEST)) return undefined;
  const manifest = tree.json(CURSOR_MANIFEST);
  // A key of the manifest takes the place of the usual folder or file.
  const declared = (key: string): FoundJson[] => {
    const found = child(manifest, key);
    return !found ? [] : Array.isArray(found.value) ? items(found) : [found];
  };
  // Of a glob, the folder that it starts in.
  const roots = (key: string): string[] =>
    declared(key).length ? declaredPaths(declared(key)).map((path) => path.replace(/\/?[^/]*\*.*/, "") || ".") : [key];
  const sources = (key: string, usual: string[]): FoundJson[] =>
    openSources(tree, declared(key), declared(key).length ? [] : usual);

  const hookSources = sources("hooks", [HOOKS_FILE]);
  const serverSources = sources("mcpServers", [".mcp.json", SERVERS_FILE]);
  const markdown = (key: string) => findMarkdown(tree, roots(key), /\.(?:mdc?|markdown)$/i);
  const named = (key: string) =>
    markdown(key).map((part) => ({ ...part, name: asText(part.frontmatter.name) || part.name }));
  return toPlugin(tree, {
    ...{ host: "cursor", layout: "cursor", manifest, hookSources, serverSources },
    skills: findSkills(tree, roots("skills"), { nested: "outside skills", namedByFrontmatter: true }),
    agents: named("agents"),
    commands: named("commands"),
    rules: markdown("rules"),
    hooks: hookSources
      .flatMap((source) => findHooks(child(source, "hooks") ?? source))
      // Cursor's documentation has it run Claude Code's hooks too, so those are left to that host's reader.
      .filter(({ event }) => !(tree.file(CLAUDE_MANIFEST) && /^[A-Z]/.test(event)))
      .map((hook) => dropIf(hook, !ALL_EVENTS.includes(hook.event) && "it has no such event")),
    servers: findServers(serverSources),
  });
}
