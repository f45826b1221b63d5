import { posix } from "node:path";
import type { FoundJson, FoundMarkdown, FoundSkill, HostView, PluginFiles } from "@hostpack/host-kit/read";
import {
  asHostReads,
  child,
  declaredPaths,
  dropIf,
  FENCE_LINES,
  FileTree,
  type FrontmatterDialect,
  findMarkdown,
  findServers,
  findSkills,
  items,
  openSources,
  quoteValues,
  type SkillSearch,
  toPlugin,
} from "@hostpack/host-kit/read";
import { parseYaml } from "@hostpack/text";
import { claimsStandard, readStandardServers } from "../../agent-plugins/read";
import { STANDARD_MANIFEST } from "../../agent-plugins/standard";
import { CLAUDE_MANIFEST } from "../../claude/box";
import { CODEX_MANIFEST } from "../box";
import { readCodexHooks } from "./hooks";

const LONGEST_SKILL_NAME = 64;
const LARGEST_COMMAND = 4000;
/** The bytes that a command gains as a skill, which also names it three times. */
const COMMAND_WRAPPING = 164;
const DIALECT: FrontmatterDialect = {
  encodings: ["utf-8"],
  fences: FENCE_LINES,
  mend: (source) => quoteValues(source, /^( *[\w-]+: +)(\S.*)$/gm, /^["'|>]/),
  singleKeys: /^(?:name|description|metadata)$/,
  textKeys: ["name", "description"],
};

/** As Codex 0.177.3 reads a plugin. It loads no agents and no bins, and turns simple commands into skills. */
export function readCodex(files: PluginFiles): HostView | undefined {
  const tree = new FileTree(withoutLinks(files));
  if (claimsStandard(tree)) return readStandard(tree);
  if (tree.file(CODEX_MANIFEST)) return readNative(tree, "codex");
  return tree.file(CLAUDE_MANIFEST) && readNative(tree, "claude");
}

/** The native layout's own reading, even where a root manifest makes Codex pass it over. */
export function readCodexLayout(files: PluginFiles): HostView {
  return readNative(new FileTree(withoutLinks(files)), "codex");
}

/** Codex drops every symlink when it copies a plugin. */
function withoutLinks({ entry: _, ...source }: PluginFiles): PluginFiles {
  const links = source.links ?? [];
  const isLinked = (path: string): boolean => links.some((link) => `${path}/`.startsWith(`${link.path}/`));
  return { ...source, files: source.files.filter(({ path }) => !isLinked(path)) };
}

function readNative(tree: FileTree, layout: "codex" | "claude"): HostView {
  const manifest = tree.json(layout === "codex" ? CODEX_MANIFEST : CLAUDE_MANIFEST);
  const declared = (key: string, fallback: string): FoundJson[] => {
    const usable = usableValues(child(manifest, key));
    return usable.length > 0 ? usable : [{ file: fallback, path: [], value: fallback }];
  };
  const hookSources = openSources(tree, declared("hooks", "hooks/hooks.json"), []);
  const serverSources = openSources(tree, declared("mcpServers", ".mcp.json"), []);
  return toPlugin(tree, {
    host: "codex",
    layout,
    manifest,
    hookSources,
    serverSources,
    skills: readSkills(tree, declaredPaths(declared("skills", "skills")), "everywhere"),
    commands: findMarkdown(tree, declaredPaths(declared("commands", "commands"))).map((command) =>
      dropIf(command, commandFault(command)),
    ),
    hooks: hookSources.flatMap(readCodexHooks),
    servers: findServers(serverSources),
  });
}

function readStandard(tree: FileTree): HostView {
  const manifest = tree.json(STANDARD_MANIFEST);
  const declared = usableValues(child(child(child(manifest, "extensions"), "com.openai"), "hooks"));
  const hookSources = openSources(tree, declared, []);
  const { serverSources, servers } = readStandardServers(tree);
  return toPlugin(tree, {
    host: "codex",
    layout: "agent-plugins",
    manifest,
    hookSources,
    serverSources,
    skills: readSkills(tree, ["skills"], "nowhere"),
    hooks: hookSources.flatMap(readCodexHooks),
    servers: servers.map((server) => dropIf(server, server.value.type === "sse" && 'it has no "sse" transport')),
  });
}

/** A path that does not start with `./`, or that holds `..`, is ignored and the default applies. */
export function isUsablePath(path: string): boolean {
  return path.startsWith("./") && !path.split("/").includes("..");
}

function usableValues(declared: FoundJson | undefined): FoundJson[] {
  return items(declared).filter(({ value }) => (typeof value === "string" ? isUsablePath(value) : value !== null));
}

function readSkills(tree: FileTree, roots: readonly string[], nested: SkillSearch["nested"]): FoundSkill[] {
  return findSkills(tree, roots, { nested, namedByFrontmatter: true })
    .map((skill) => asHostReads(skill, tree, DIALECT))
    .map((skill) =>
      dropIf(
        { ...skill, modelInvocable: allowsImplicitUse(tree, skill) },
        skill.unreadable ||
          (!skill.description && "it has no description") ||
          (skill.name.length > LONGEST_SKILL_NAME && `its name is over ${LONGEST_SKILL_NAME} characters`),
      ),
    );
}

function allowsImplicitUse(tree: FileTree, { folder }: FoundSkill): boolean {
  const data = tree.file(posix.join(folder, "agents/openai.yaml"))?.data;
  const text = data ? new TextDecoder().decode(data) : "";
  const key = "allow_implicit_invocation";
  try {
    return !text.includes(key) || parseYaml(text).getIn(["policy", key]) !== false;
  } catch {
    // A file that cannot be read sets no policy.
    return true;
  }
}

function commandFault({ name, hasFrontmatter, description, body }: FoundMarkdown): string | undefined {
  if (!hasFrontmatter || !description) return "it has no description";
  if (/\$ARGUMENTS|\$\d/.test(body)) return "it takes arguments";
  if (/!\s?`/.test(body)) return "it runs an inline command";
  if (body.includes("{{") && body.includes("}}")) return "it holds {{ and }}";
  if (/(?:^|\s)@\S/.test(body)) return "a word in it starts with @";
  if (`source-command-${name}`.length > LONGEST_SKILL_NAME) return "its name is too long for a skill";
  const size = COMMAND_WRAPPING + 3 * name.length + Buffer.byteLength(description + body.trim());
  return size > LARGEST_COMMAND ? "it is over about 4,000 bytes" : undefined;
}
