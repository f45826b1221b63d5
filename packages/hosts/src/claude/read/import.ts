import type { JsonObject, McpServer } from "@hostpack/core";
import { serverStrings } from "@hostpack/host-kit";
import {
  asObject,
  asText,
  commonServer,
  type LayoutImporter,
  patternList,
  pruned,
  splitBlock,
  type TypedServer,
  without,
} from "@hostpack/host-kit/read";
import { CLAUDE_BLOCKS } from "../blocks";
import { asScript } from "../bridge/import";
import { CLAUDE_DEFAULTS, readClaude } from "./plugin";
import { PROJECT_LAYOUT } from "./project-folder";

/** The build puts these parts in their default places. */
const PART_KEYS = ["skills", "agents", "commands", "hooks", "mcpServers"];
/** What 2.1.358 reads from a marketplace entry as if the manifest said it. */
const ENTRY_KEYS = ["lspServers", "outputStyles", "monitors", "experimental", "userConfig", "dependencies", "channels"];

function withNeutralVariables(text: string): string {
  return text.replace(/\$\{CLAUDE_PLUGIN_(ROOT|DATA)\}/g, "${PLUGIN_$1}");
}

/** `KEY: "${KEY}"` and a bearer header have forms that work in Codex too. */
function withPortableVariables(server: McpServer): McpServer {
  if (server.url === undefined) {
    const env = asObject(server.env) ?? {};
    const passEnv = Object.keys(env).filter((key) => env[key] === `\${${key}}` && !key.includes("PLUGIN_"));
    return passEnv.length ? ({ ...server, env: pruned(without(env, passEnv)), passEnv } as McpServer) : server;
  }
  const headers = asObject(server.headers) ?? {};
  const bearerTokenEnv = /^Bearer \$\{(\w+)\}$/.exec(asText(headers.Authorization) ?? "")?.[1];
  if (!bearerTokenEnv) return server;
  return { ...server, headers: pruned(without(headers, ["Authorization"])), bearerTokenEnv } as McpServer;
}

function typedServer(entry: JsonObject): TypedServer | undefined {
  // The host leaves `${PLUGIN_ROOT}` as it is, and the build would not.
  const typed = JSON.stringify(entry).includes("${PLUGIN_") ? undefined : commonServer(entry, withNeutralVariables);
  if (!typed) return undefined;
  const own = /\$\{(?:CLAUDE_\w+|user_config\.\w+|\w+:-[^}]*)\}/.exec(JSON.stringify(typed.server))?.[0];
  const bound = own
    ? `only Claude Code fills in ${own}`
    : "headersHelper" in entry
      ? "only Claude Code runs its headersHelper"
      : undefined;
  const server = withPortableVariables(typed.server);
  return { ...typed, server: server.url === undefined ? { ...server, cwd: "project" as const } : server, bound };
}

/** Claude Code 2.1.358. */
export const claudeImporter: LayoutImporter = {
  read: (files) => [readClaude(files)],
  withNeutralVariables,
  ownPaths:
    /^(?:(?:\.claude-plugin|agents|commands|output-styles|monitors|themes|workflows)\/|(?:\.mcp|\.lsp|settings|hooks\/hooks)\.json$)/,
  partPath: (kind, name) => `${kind}s/${name}${kind === "skill" ? "" : ".md"}`,
  toolWords:
    /\b(?:AskUserQuestion|TodoWrite|Task(?:Create|Update|List)|(?:Enter|Exit)PlanMode|NotebookEdit|subagent_type|mcp__plugin_[\w-]+)\b|\bWeb(?:Fetch|Search)\b/g,

  fit({ name, original }) {
    const given = original?.frontmatter.name;
    const differs = (typeof given === "string" || typeof given === "number") && `${given}` !== name.split("/").at(-1);
    return differs ? { block: { name: `${given}` } } : {};
  },
  project: PROJECT_LAYOUT,
  // Only a project has rules.
  rule: ({ frontmatter: { paths } }) =>
    patternList(paths).length ? { paths: patternList(paths) } : { apply: "always" },

  manifest(fields, entries) {
    const listed = entries.flatMap((entry) => Object.entries(entry).filter(([key]) => ENTRY_KEYS.includes(key)));
    const all = { ...Object.fromEntries(listed), ...without(fields, PART_KEYS) };
    const [block, rest] = splitBlock(CLAUDE_BLOCKS.plugin, all);
    return { options: { claude: pruned(block) }, rest };
  },

  hooksFile: () => ({ path: CLAUDE_DEFAULTS.hooks }),
  typesHook: (_host, { command = "" }) => !command.includes("${PLUGIN_"),
  asScript,

  serversFile: { path: CLAUDE_DEFAULTS.mcpServers },
  server: ({ value }) => typedServer(value),
  serverFault: (server) =>
    serverStrings(server).some((text) => /^\.\.?\//.test(text))
      ? "Claude Code starts a server in the project, where its relative path leads nowhere"
      : undefined,
};
