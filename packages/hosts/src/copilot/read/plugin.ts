import type { FoundSkill, HostView, PluginFiles } from "@hostpack/host-kit/read";
import {
  asHostReads,
  child,
  declaredParts,
  dropIf,
  FENCE_LINES,
  FileTree,
  type FrontmatterDialect,
  findHooks,
  findMarkdown,
  findProcesses,
  findSkills,
  isTrue,
  openSources,
  toPlugin,
} from "@hostpack/host-kit/read";
import { readStandardServers } from "../../agent-plugins/read";
import { STANDARD_MANIFEST } from "../../agent-plugins/standard";
import { CLAUDE_MANIFEST } from "../../claude/box";
import { readClaude } from "../../claude/read/plugin";
import { COPILOT_FOLDER } from "../pack-extension";
import { EVENTS } from "./event-names";

const LONGEST_DESCRIPTION = 1024;
/** Strict YAML: even `argument-hint: [file]` loses the skill. */
const DIALECT: FrontmatterDialect = {
  encodings: ["utf-8", "utf-8 with a BOM", "windows-1252"],
  fences: FENCE_LINES,
  singleKeys: /./,
  textKeys: ["name", "description", "argument-hint"],
};

/** As Copilot CLI 1.0.102 reads a plugin. */
export function readCopilot({ entry: _, ...files }: PluginFiles): HostView | undefined {
  const tree = new FileTree(files);
  if (tree.file(STANDARD_MANIFEST)) return readStandard(tree);
  return tree.file(CLAUDE_MANIFEST) && readClaudeLayout(tree, files);
}

function readStandard(tree: FileTree): HostView {
  const hookSources = openSources(tree, [], [`${COPILOT_FOLDER}/hooks/hooks.json`]);
  const languageServers = tree.json(`${COPILOT_FOLDER}/lsp.json`);
  return toPlugin(tree, {
    host: "copilot",
    layout: "agent-plugins",
    manifest: tree.json(STANDARD_MANIFEST),
    hookSources,
    ...readStandardServers(tree),
    skills: readSkills(tree, ["skills"]),
    agents: findMarkdown(tree, [`${COPILOT_FOLDER}/agents`], /(?:\.agent)?\.md$/i),
    commands: findMarkdown(tree, [`${COPILOT_FOLDER}/commands`]),
    rules: findMarkdown(tree, [`${COPILOT_FOLDER}/rules`], /\.mdc?$/i).map((rule) =>
      dropIf(
        rule,
        !(rule.file.endsWith(".mdc") && isTrue(rule.frontmatter.alwaysApply)) &&
          "only a .mdc file with `alwaysApply: true` reaches the model",
      ),
    ),
    hooks: hookSources.flatMap((source) => {
      const wrapped = child(source, "hooks");
      return findHooks(wrapped ?? source).map((hook) =>
        dropIf(hook, !wrapped && 'its event stands outside the "hooks" object'),
      );
    }),
    languageServers: findProcesses(child(languageServers, "lspServers") ?? languageServers),
  });
}

function readSkills(tree: FileTree, roots: readonly string[]): FoundSkill[] {
  return findSkills(tree, roots, { nested: "outside skills", namedByFrontmatter: true })
    .map((skill) => asHostReads(skill, tree, DIALECT))
    .map((skill) => {
      const isLong = (skill.description?.length ?? 0) > LONGEST_DESCRIPTION;
      return dropIf(
        skill,
        skill.unreadable ||
          (!skill.hasFrontmatter && "it has no frontmatter") ||
          (isLong && "its description is over 1,024 characters"),
      );
    });
}

function readClaudeLayout(tree: FileTree, files: PluginFiles): HostView {
  const plugin = readClaude(files);
  const { manifest, hookSources, serverSources } = plugin;
  const { skills, agents, commands, hooks, servers } = declaredParts(plugin);
  tree.problems.push(...plugin.problems);
  const parts = {
    skills: readSkills(
      tree,
      skills.map(({ folder }) => folder),
    ),
    agents,
    commands,
    hooks: hooks.map((hook) => dropIf(hook, !EVENTS.includes(hook.event) && "it has no such event")),
    servers,
  };
  return toPlugin(tree, { host: "copilot", layout: "claude", manifest, hookSources, serverSources, ...parts });
}
