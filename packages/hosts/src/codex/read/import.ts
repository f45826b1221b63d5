import type { JsonObject, McpServer } from "@hostpack/core";
import { flatName, unknownPlaceholders } from "@hostpack/host-kit";
import {
  asObject,
  asText,
  commonServer,
  fromPluginRoot,
  type LayoutImporter,
  pruned,
  slug,
  splitBlock,
  without,
} from "@hostpack/host-kit/read";
import { CODEX_BLOCKS } from "../blocks";
import { MAX_SKILL_NAME } from "../pack-prose";
import { readCodexLayout } from "./plugin";

const PART_KEYS = ["skills", "commands", "hooks", "mcpServers", "interface"];

/** Splits a manifest's `interface` into the `codex:` block and what that block has no field for. */
export function splitInterface(
  given: unknown,
  entries: readonly JsonObject[],
): { block?: JsonObject; rest?: JsonObject } {
  const fields = { category: entries.map(({ category }) => asText(category)).findLast(Boolean), ...asObject(given) };
  const [typed, rest]: [JsonObject, JsonObject] = [{}, {}];
  for (const [key, written] of Object.entries(fields)) {
    if (written === undefined || written === null) continue;
    const value = key === "defaultPrompt" ? [written].flat() : written;
    const [block] = splitBlock(CODEX_BLOCKS.plugin, { interface: { [key]: value } });
    (block.interface ? typed : rest)[key] = value;
  }
  return { block: pruned({ interface: typed }), rest: pruned(rest) };
}

/** Codex 0.177.3. */
export const codexImporter: LayoutImporter = {
  // The host drops links when it installs; the author meant their targets.
  read: (files) => [readCodexLayout({ ...files, links: [] })],
  ownPaths: /^(?:(?:\.codex-plugin|commands)\/|(?:\.mcp|\.app|hooks\/hooks)\.json$)/,
  partPath: (kind, name) => `${kind}s/${name}${kind === "skill" ? "" : ".md"}`,
  toolWords: /\b(?:apply_patch|exec_command|spawn_agent|update_plan|request_user_input|view_image)\b/g,

  fit({ kind, name, original, skills }) {
    const called = kind === "skill" && original ? original.name : flatName(name);
    // An agent or command takes its kind as a suffix where a skill has its name.
    const room = MAX_SKILL_NAME - (kind !== "skill" && skills.has(called) ? kind.length + 1 : 0);
    if (called.length <= room) return called === flatName(name) ? {} : { block: { name: called } };
    const short = slug(called.slice(0, room));
    return { block: { name: short }, changes: [`is called ${short}, since Codex skips a name over 64 characters`] };
  },

  manifest(fields, entries) {
    const { block, rest } = splitInterface(fields.interface, entries);
    return { options: { codex: block }, rest: { ...without(fields, PART_KEYS), interface: rest } };
  },

  hooksFile: () => ({ path: "hooks/hooks.json" }),
  typesHook: () => true,

  serversFile: { path: ".mcp.json" },
  server({ value }, has) {
    const { cwd, env_vars, http_headers, bearer_token_env_var, ...entry } = value;
    const startsInRoot = cwd === "." || cwd === "./";
    const typed = commonServer({ ...entry, headers: http_headers ?? entry.headers }, (word) =>
      startsInRoot ? fromPluginRoot(word, has) : word,
    );
    if (!typed) return undefined;
    const { server, rest } = typed;
    if (server.url !== undefined) {
      const bound = "env_http_headers" in rest ? "only Codex reads its env_http_headers" : undefined;
      return { server: { ...server, bearerTokenEnv: bearer_token_env_var } as McpServer, rest, bound };
    }
    // The build sets `cwd` again for a server that names the plugin's root.
    const needsCwd = cwd !== undefined && !(startsInRoot && JSON.stringify(server).includes("${PLUGIN_ROOT}"));
    return {
      server: { ...server, passEnv: env_vars, cwd: cwd === undefined ? "project" : undefined } as McpServer,
      rest: needsCwd ? { ...rest, cwd } : rest,
      bound: needsCwd ? "it depends on the folder in which it starts" : undefined,
    };
  },
  serverFault(server) {
    if (server.url !== undefined && server.transport === "sse") return "Codex has no SSE transport";
    const [placeholder] = unknownPlaceholders(server, ["PLUGIN_ROOT"]);
    return placeholder && `Codex leaves ${placeholder} as it is`;
  },
};
