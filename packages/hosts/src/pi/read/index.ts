import { posix } from "node:path";
import { IN_PROCESS_HOOKS_FILE } from "@hostpack/host-kit";
import {
  asTexts,
  checkDropped,
  checkHookLaunch,
  checkServerLaunch,
  child,
  dropIf,
  FileTree,
  findHooks,
  findMarkdown,
  findServers,
  findSkills,
  type HostReader,
  type HostView,
  insidePath,
  items,
  openSources,
  type PluginFiles,
  toPlugin,
} from "@hostpack/host-kit/read";
import { facts } from "../facts";
import { EXTENSION, MANIFEST, RULES_FOLDER, SERVERS_FILE } from "../layout";
import { piContextCost } from "./context-cost";

const LAUNCH = { host: facts.title, roots: ["PLUGIN_ROOT"] };
const PATTERN = /^[!+-]|[*?]/;

/** Every npm package has such a file, so only the `pi` key or Pi's keyword makes it Pi's. */
function claimsManifest(tree: FileTree): boolean {
  const manifest = tree.json(MANIFEST);
  return !!child(manifest, "pi") || asTexts(child(manifest, "keywords")?.value).includes("pi-package");
}

function read(files: PluginFiles): HostView | undefined {
  const tree = new FileTree(files);
  if (!claimsManifest(tree)) return undefined;
  const manifest = tree.json(MANIFEST);
  const listed = child(manifest, "pi");
  // A pattern counts for the folder in which it starts.
  const places = (kind: string): string[] =>
    (listed ? asTexts(child(listed, kind)?.value) : [kind])
      .filter((path) => !/^[!-]/.test(path))
      .flatMap((path) => insidePath(path.replace(/^\+|[^/]*[*?].*/g, "") || ".") ?? []);
  // What any other extension registers is known only by running it.
  const ours = (file: string): string[] => (places("extensions").includes(EXTENSION) ? [file] : []);
  const hookSources = openSources(tree, [], ours(IN_PROCESS_HOOKS_FILE));
  const serverSources = openSources(tree, [], ours(SERVERS_FILE));
  return toPlugin(tree, {
    ...{ host: "pi", layout: "pi", manifest, hookSources, serverSources },
    skills: findSkills(tree, places("skills"), { nested: "outside skills", namedByFrontmatter: true }).map((skill) =>
      dropIf(skill, !skill.description && "it has no description"),
    ),
    commands: findMarkdown(tree, places("prompts")).map((each) => ({
      ...each,
      name: posix.basename(each.file, ".md"),
    })),
    rules: findMarkdown(tree, ours(RULES_FOLDER)).map((each) => ({
      ...each,
      name: posix.relative(RULES_FOLDER, each.file).replace(/\.md$/, ""),
    })),
    hooks: hookSources.flatMap((source) => findHooks(child(source, "hooks"))),
    servers: findServers(serverSources),
    bins: ours("bin").flatMap((folder) => tree.under(folder).map((file) => ({ file, name: posix.basename(file) }))),
  });
}

/** What Pi 1.10.0 makes of a package. */
export const reader: HostReader = {
  read,
  claimsManifest,
  manifestIsCommon: true,
  generatedPaths: /^(?:package\.json|extension\.mjs|mcp\.json|prompts\/.*\.md)$/,
  contextCost: piContextCost,
  checks: {
    install(plugin, report) {
      checkDropped(plugin.dropped, facts.title, report);
      for (const server of plugin.servers) checkServerLaunch(server, LAUNCH, report);
      for (const hook of plugin.hooks) checkHookLaunch(hook, LAUNCH, report);
      for (const kind of ["extensions", "skills", "prompts"]) {
        for (const entry of items(child(child(plugin.manifest, "pi"), kind))) {
          const path = String(entry.value);
          if (PATTERN.test(path) || report.tree.has(insidePath(path) ?? path)) continue;
          const message = `Pi passes over ${path} without a word, because it is not in the package.`;
          report.error("manifest-path-invalid", message, "Correct the path, or remove it.", entry);
        }
      }
    },
    toolPrefix: (_plugin, server) => facts.mcpToolName("", server, ""),
  },
};
