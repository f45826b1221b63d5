import { posix } from "node:path";
import { error, type JsonObject } from "@hostpack/core";
import type { FoundMarkdown, HostView, PluginFiles } from "@hostpack/host-kit/read";
import {
  asText,
  asTexts,
  child,
  dropIf,
  FileTree,
  findHooks,
  findMarkdown,
  findServers,
  findSkills,
  insidePath,
  openSources,
  readPart,
  toPlugin,
} from "@hostpack/host-kit/read";
import { decodeText } from "@hostpack/text";
import { parse as parseToml, TomlError } from "smol-toml";
import { GEMINI_EVENTS } from "../hook-support";
import { AGENT_NAME, DEFAULT_CONTEXT_FILE, GEMINI_HOOKS, GEMINI_MANIFEST } from "../layout";
import { GEMINI_TOOLS } from "../tool-names";

export const EVENTS = [
  ...new Set(Object.values(GEMINI_EVENTS)),
  "Notification",
  "BeforeModel",
  "AfterModel",
  "BeforeToolSelection",
];
const AGENT_KEYS = [
  "kind",
  "name",
  "description",
  "display_name",
  "tools",
  "mcp_servers",
  "model",
  "temperature",
  "max_turns",
  "timeout_mins",
];
const OWN_TOOLS: readonly string[] = Object.values(GEMINI_TOOLS).flat();
/** The other names that an agent's `tools` may hold. */
const OTHER_TOOLS =
  /^(?:\*|mcp_\*|mcp_[^_]+_.+|discovered_tool_.*|tracker_\w+|read_many_files|search_file_content|write_todos|ask_user|get_internal_docs|(?:enter|exit)_plan_mode|update_topic|complete_task|read_mcp_resource|list_mcp_resources)$/;

function agentFault({ frontmatter }: FoundMarkdown): string | undefined {
  const { kind, name, description, tools } = frontmatter;
  if (kind === "remote") return undefined;
  if (!AGENT_NAME.test(asText(name) ?? "")) return "it has no name of only small letters, digits, - and _";
  if (!description) return "it has no description";
  const key = Object.keys(frontmatter).find((each) => !AGENT_KEYS.includes(each));
  if (key) return `it does not know the key ${key}`;
  if (tools !== undefined && !Array.isArray(tools)) return "its tools are not a list";
  const tool = asTexts(tools).find((each) => !OWN_TOOLS.includes(each) && !OTHER_TOOLS.test(each));
  return tool && `it has no tool named ${tool}`;
}

function readCommand(tree: FileTree, file: string): FoundMarkdown[] {
  try {
    const { prompt, ...frontmatter } = parseToml(
      decodeText(tree.file(file)?.data ?? new Uint8Array(), file),
    ) as JsonObject;
    const name = file.slice("commands/".length, -".toml".length).replaceAll("/", ":");
    const description = asText(frontmatter.description);
    const text = {
      frontmatter,
      body: asText(prompt) ?? "",
      hasFrontmatter: true,
      repairs: [],
      bodyLine: 1,
      keyLines: {},
    };
    return [dropIf({ file, name, description, ...text }, typeof prompt !== "string" && "it has no prompt")];
  } catch (thrown) {
    if (!(thrown instanceof TomlError)) throw thrown;
    const message = `Gemini CLI skips this command. ${thrown.message.split("\n")[0]}.`;
    tree.problems.push(error("command-dropped", message, "Correct the TOML.", { file, line: thrown.line }));
    return [];
  }
}

/** As Gemini CLI 0.72.0 reads an extension. */
export function readGemini({ entry: _, ...files }: PluginFiles): HostView | undefined {
  const tree = new FileTree(files);
  if (!tree.file(GEMINI_MANIFEST)) return undefined;
  const manifest = tree.json(GEMINI_MANIFEST);
  const hookSources = openSources(tree, [], [GEMINI_HOOKS]);
  const servers = child(manifest, "mcpServers");
  const contextFiles = asTexts(child(manifest, "contextFileName")?.value ?? DEFAULT_CONTEXT_FILE);
  return toPlugin(tree, {
    ...{ host: "gemini", layout: "gemini", manifest, hookSources },
    skills: findSkills(tree, ["skills"], { nested: "nowhere", namedByFrontmatter: true }).map((skill) =>
      dropIf(
        { ...skill, modelInvocable: true },
        !(skill.frontmatter.name && skill.description) && "it lacks a name or a description",
      ),
    ),
    agents: findMarkdown(tree, ["agents"])
      .filter(({ file }) => /^agents\/[^_/][^/]*$/.test(file))
      .map((agent) => dropIf({ ...agent, name: asText(agent.frontmatter.name) ?? agent.name }, agentFault(agent))),
    commands: tree.under("commands").flatMap((file) => (file.endsWith(".toml") ? readCommand(tree, file) : [])),
    rules: contextFiles.flatMap((file) => readPart(tree, insidePath(file) ?? "", posix.basename(file, ".md")) ?? []),
    hooks: hookSources
      .flatMap((source) => findHooks(child(source, "hooks")))
      .map((hook) => dropIf(hook, !EVENTS.includes(hook.event) && "it has no such event")),
    servers: findServers(servers ? [servers] : []).map((server) => ({
      ...server,
      url: server.url ?? asText(server.value.httpUrl),
    })),
  });
}
