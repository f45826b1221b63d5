import type { JsonObject } from "@hostpack/core";
import {
  asText,
  asTexts,
  commonServer,
  type Fit,
  fromPluginRoot,
  type LayoutImporter,
  type Prose,
  without,
} from "@hostpack/host-kit/read";
import { WRITTEN_TOOLS } from "../agent-tools";
import { GEMINI_HOOKS, GEMINI_MANIFEST } from "../layout";
import { readGemini } from "./plugin";

function withNeutralVariables(text: string): string {
  return text.replaceAll("${extensionPath}", "${PLUGIN_ROOT}").replace(/\$\{(?:\/|pathSeparator)\}/g, "/");
}

/** Gemini CLI's own options and tool names move into its block, and the other hosts get the tools that they have too. */
function fitOwnAgent({ frontmatter }: Prose): Fit {
  const { tools, model, temperature, max_turns: maxTurns, timeout_mins: timeoutMinutes } = frontmatter;
  const names = asTexts(tools);
  const granted = [...WRITTEN_TOOLS].filter(([, own]) => names.includes(own)).map(([written]) => written);
  const moved = ["model", "temperature", "max_turns", "timeout_mins", "kind"];
  const edits: JsonObject = {
    ...Object.fromEntries(moved.map((key) => [key, undefined])),
    tools: !tools || names.includes("*") ? undefined : granted.length ? granted.join(", ") : [],
  };
  const own = Object.keys(without(frontmatter, [...moved, "name", "description", "tools"]));
  return {
    block: { tools: tools ? names : undefined, model, temperature, maxTurns, timeoutMinutes },
    frontmatter: edits,
    unfit: own.length ? `the build does not write its ${own.join(", ")}` : undefined,
  };
}

/** Gemini CLI 0.72.0. */
export const geminiImporter: LayoutImporter = {
  read(files) {
    const reading = readGemini({ ...files, links: [] });
    // A Markdown command has its arguments under this name.
    const commands = reading?.commands.map((each) => ({
      ...each,
      body: each.body.replaceAll("{{args}}", "$ARGUMENTS"),
    }));
    return reading && commands ? [{ ...reading, commands }] : [];
  },
  ownPaths: /^(?:(?:commands|agents|policies)\/|(?:gemini-extension\.json|hooks\/hooks\.json|GEMINI\.md)$)/,
  partPath: (kind, name) => `${kind}s/${name}${{ skill: "", agent: ".md", command: ".toml" }[kind]}`,
  toolWords:
    /\$\{extensionPath\}|[!@]\{|\b(?:run_shell_command|read_file|write_file|grep_search|activate_skill|invoke_agent)\b/g,

  fit(prose) {
    const { kind, original } = prose;
    if (kind === "agent" && original) return fitOwnAgent(prose);
    const runs = kind === "command" && /[!@]\{/.test(original?.body ?? "");
    return runs ? { unfit: "a Markdown command cannot run a command or take in a file there" } : {};
  },

  rule: ({ body }) =>
    /(?:^|\s)@[\w./-]+\.md\b|\$\{extensionPath\}/.test(body) ? "it takes in or names other files" : { apply: "always" },
  rulePlace: (path) => ({ path, manifest: { contextFileName: [path] } }),

  manifest: (fields) => ({ options: {}, rest: without(fields, ["mcpServers", "contextFileName"]) }),

  hooksFile: () => ({ path: GEMINI_HOOKS }),
  // Its events have other names, and its timeouts are milliseconds.
  typesHook: () => false,

  serversFile: { path: GEMINI_MANIFEST },
  server({ value: { httpUrl, ...entry } }, has) {
    const startsInRoot = entry.cwd === "${extensionPath}";
    const typed = commonServer({ ...entry, url: asText(httpUrl) ?? entry.url }, (word) =>
      withNeutralVariables(startsInRoot ? fromPluginRoot(word.replaceAll("${/}", "/"), has) : word),
    );
    const needsFolder =
      /\$\{workspacePath\}/.test(JSON.stringify(entry)) || /^(?!\$\{extensionPath\}$)./.test(asText(entry.cwd) ?? "");
    if (!typed) return undefined;
    const { server } = typed;
    return {
      ...typed,
      server: server.url === undefined && entry.cwd === undefined ? { ...server, cwd: "project" as const } : server,
      bound: needsFolder ? "it depends on a folder that only Gemini CLI gives it" : undefined,
    };
  },
  serverFault: (server) =>
    JSON.stringify(server).includes("${PLUGIN_DATA}") ? "Gemini CLI has no data folder" : undefined,
};
