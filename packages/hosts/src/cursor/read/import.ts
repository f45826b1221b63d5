import {
  asText,
  commonServer,
  type Fit,
  isTrue,
  type LayoutImporter,
  type Prose,
  patternList,
  without,
} from "@hostpack/host-kit/read";
import { HOOKS_FILE, SERVERS_FILE } from "../layout";
import { readCursor } from "./plugin";

/** The build puts these parts in their default places. */
const PART_KEYS = ["skills", "agents", "commands", "rules", "hooks", "mcpServers"];

/** Cursor's own options move into its block. Its names for models mean nothing elsewhere. */
function fitOwnAgent({ frontmatter: { model, readonly, is_background: background } }: Prose): Fit {
  const flag = (value: typeof readonly): true | undefined => isTrue(value) || undefined;
  const limit = isTrue(readonly) && { disallowedTools: "Write, Edit" };
  return {
    block: { model: asText(model), readonly: flag(readonly), background: flag(background) },
    frontmatter: { model: undefined, readonly: undefined, is_background: undefined, ...limit },
  };
}

/** Cursor's SDK 1.5.3. */
export const cursorImporter: LayoutImporter = {
  read: (files) => [readCursor({ ...files, links: [] }) ?? []].flat(),
  ownPaths: /^(?:\.cursor-plugin\/|(?:agents|commands|rules)\/.*\.(?:mdc?|markdown)$|(?:\.?mcp|hooks\/hooks)\.json$)/,
  partPath: (kind, name) => `${kind}s/${name}${kind === "skill" ? "" : ".md"}`,
  toolWords:
    /\$\{CURSOR_PLUGIN_ROOT\}|\b(?:AskQuestion|TodoWrite|StrReplace|ReadLints|SemanticSearch|subagent_type)\b/g,

  fit: (prose) => (prose.kind === "agent" && prose.original ? fitOwnAgent(prose) : {}),
  rule({ frontmatter: { alwaysApply, globs, description } }) {
    const paths = patternList(globs);
    if (isTrue(alwaysApply)) return { description: asText(description), apply: "always" };
    return paths.length ? { description: asText(description), paths } : "it applies only when it is asked for";
  },
  rulePlace: (file) => ({ path: file.replace(/^(?:.*\/)?rules\/|^/, "rules/") }),

  manifest: (fields) => ({ options: {}, rest: without(fields, PART_KEYS) }),

  hooksFile: () => ({ path: HOOKS_FILE }),
  // Its events have other names, and its commands start in the plugin's folder.
  typesHook: () => false,

  serversFile: { path: SERVERS_FILE },
  server({ value }) {
    const typed = commonServer(value, (text) => text.replace(/\$\{(?:CURSOR|CLAUDE)_PLUGIN_ROOT\}/g, "${PLUGIN_ROOT}"));
    if (!typed || /\$\{[^}]*[^\w}]/.test(JSON.stringify(typed.server))) return undefined;
    const { server, rest } = typed;
    const own = /\$\{(?:workspaceFolder|userHome)\w*\}/.exec(JSON.stringify(server))?.[0];
    if (own) return undefined;
    const key = ["auth", "cwd", "envFile"].find((each) => each in rest);
    return {
      server: server.url === undefined ? { ...server, cwd: "project" as const } : server,
      rest,
      bound: key && `only Cursor reads its ${key}`,
    };
  },
  serverFault: (server) =>
    JSON.stringify(server).includes("${PLUGIN_DATA}") ? "Cursor has no data folder" : undefined,
};
