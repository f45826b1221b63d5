import { posix } from "node:path";
import { IN_PROCESS_HOOKS_FILE } from "@hostpack/host-kit";
import {
  asText,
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
  openSources,
  type PluginFiles,
  toPlugin,
} from "@hostpack/host-kit/read";
import { KEYWORD } from "../box";
import { facts } from "../facts";
import { ENTRY_MODULE, MANIFEST, SERVERS_FILE } from "../layout";
import { contextCost } from "./context-cost";

const LAUNCH = { host: facts.title, roots: ["PLUGIN_ROOT"] };

/** A box of hostpack's. What any other plugin for OpenCode registers is known only by running it. */
function claimsManifest(tree: FileTree): boolean {
  const manifest = tree.json(MANIFEST);
  return (
    asTexts(child(manifest, "keywords")?.value).includes(KEYWORD) &&
    asText(child(manifest, "main")?.value) === ENTRY_MODULE &&
    Buffer.from(tree.file(ENTRY_MODULE)?.data ?? []).includes("__box")
  );
}

function read(files: PluginFiles): HostView | undefined {
  const tree = new FileTree(files);
  if (!claimsManifest(tree)) return undefined;
  const hookSources = openSources(tree, [], [IN_PROCESS_HOOKS_FILE]);
  const serverSources = openSources(tree, [], [SERVERS_FILE]);
  return toPlugin(tree, {
    ...{ host: "opencode", layout: "opencode", manifest: tree.json(MANIFEST), hookSources, serverSources },
    skills: findSkills(tree, ["skills"], { nested: "nowhere", namedByFrontmatter: false }).map((skill) =>
      dropIf(skill, !skill.description && "it has no description"),
    ),
    agents: findMarkdown(tree, ["agents"]),
    commands: findMarkdown(tree, ["commands"]),
    rules: findMarkdown(tree, ["rules"]),
    hooks: hookSources.flatMap((source) => findHooks(child(source, "hooks"))),
    servers: findServers(serverSources),
    bins: tree.under("bin").map((file) => ({ file, name: posix.basename(file) })),
  });
}

export const reader: HostReader = {
  read,
  claimsManifest,
  manifestIsCommon: true,
  contextCost,
  checks: {
    install(plugin, report) {
      checkDropped(plugin.dropped, facts.title, report);
      for (const server of plugin.servers) checkServerLaunch(server, LAUNCH, report);
      for (const hook of plugin.hooks) checkHookLaunch(hook, LAUNCH, report);
    },
    toolPrefix: (_plugin, server) => facts.mcpToolName("", server, ""),
  },
};
