import { posix } from "node:path";
import { IN_PROCESS_HOOKS_FILE } from "@hostpack/host-kit";
import {
  asText,
  asTexts,
  child,
  dropIf,
  type FileTree,
  findHooks,
  findMarkdown,
  findServers,
  findSkills,
  type HostView,
  openSources,
  toPlugin,
} from "@hostpack/host-kit/read";
import { KEYWORD } from "../box";
import { ENTRY_MODULE, MANIFEST, SERVERS_FILE } from "../layout";

/** A box of hostpack's. What any other plugin for OpenCode registers is known only by running it. */
export function claimsManifest(tree: FileTree): boolean {
  const [manifest, entry] = [tree.json(MANIFEST), tree.file(ENTRY_MODULE)];
  return (
    asTexts(child(manifest, "keywords")?.value).includes(KEYWORD) &&
    asText(child(manifest, "main")?.value) === ENTRY_MODULE &&
    // `check` first asks with the manifest alone.
    (!entry || Buffer.from(entry.data).includes("__box"))
  );
}

export function readLayout(tree: FileTree): HostView {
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
