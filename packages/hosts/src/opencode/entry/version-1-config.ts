import { dirname, join } from "node:path";
import type { ListedAgent } from "../layout";
import { spellName } from "../tool-names";
import { type Box, bodyOf, commandsOf, isAmong, serversOf } from "./contents";
import { logFailure } from "./log";

/** The part of OpenCode 1's config that a plugin adds to. */
export interface Config {
  skills?: { paths?: string[] };
  agent?: Record<string, object>;
  command?: Record<string, object>;
  mcp?: Record<string, object>;
}

/** In 1.19.5 each is a tool and the permission that hides it. `edit` covers all the tools that write. */
const PERMISSIONS = [
  "bash",
  "edit",
  "read",
  "grep",
  "glob",
  "webfetch",
  "websearch",
  "skill",
  "task",
  "todowrite",
  "lsp",
];

/** Only denials, since an `allow` here would overrule the user. A tool that they miss is refused when it is called. */
function denialsFor({ data }: Box, { tools }: ListedAgent, config: Config): Record<string, "deny"> {
  if (!tools) return {};
  const unused = Object.keys(config.mcp ?? {})
    .map((server) => `${spellName(server)}_`)
    .filter((prefix) => !tools.some((tool) => tool.startsWith(prefix)) && !isAmong(tools, prefix));
  const granted = tools.includes("write") ? [...tools, "edit"] : tools;
  const withheld = [...PERMISSIONS, ...(data.server?.tools ?? [])].filter((name) => !isAmong(granted, name));
  return Object.fromEntries([...withheld, ...unused.map((prefix) => `${prefix}*`)].map((name) => [name, "deny"]));
}

/** Registers the box's parts. What the user has configured under the same name wins. */
export function configure(box: Box, project: string, serverVariables: Record<string, string>, config: Config): void {
  const add = (key: "agent" | "command" | "mcp", name: string, entry: object): void => {
    config[key] = { ...config[key], [name]: { ...entry, ...config[key]?.[name] } };
  };
  const { skills, agents } = box.data;
  const folders = skills
    .filter(({ invocation }) => invocation !== "user")
    .map(({ file }) => dirname(join(box.root, file)));
  config.skills = { ...config.skills, paths: [...(config.skills?.paths ?? []), ...folders] };
  // The prompt hook puts the command's text in the place of this.
  for (const { id, description } of commandsOf(box)) add("command", id, { description, template: `/${id} $ARGUMENTS` });
  try {
    for (const [name, server] of serversOf(box, project, serverVariables))
      if (!config.mcp?.[name]) add("mcp", name, server);
    for (const agent of agents) {
      const { id, description, model, file } = agent;
      const permission = denialsFor(box, agent, config);
      add("agent", id, { mode: "subagent", description, model, prompt: bodyOf(box, file), permission });
    }
  } catch (thrown) {
    logFailure(box, thrown);
  }
}
