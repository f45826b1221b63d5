import type { FoundServer, HostView } from "@hostpack/host-kit/read";
import {
  asObject,
  atMember,
  checkLaunch,
  checkServerLaunch,
  child,
  type LaunchRules,
  type Report,
} from "@hostpack/host-kit/read";
import * as z from "zod";
import { CLAUDE_DEFAULTS } from "../plugin";
import { checkServerSettings } from "./settings";

export const LAUNCH_RULES: LaunchRules = { host: "Claude Code", roots: ["CLAUDE_PLUGIN_ROOT"] };

const texts = z.record(z.string(), z.string());
const program = z.object({
  command: z.string().min(1),
  args: z.array(z.string()).optional(),
  env: texts.optional(),
  timeout: z.number().optional(),
});
const remote = z.object({
  type: z.enum(["stdio", "http", "streamable-http", "sse", "ws"]),
  url: z.string(),
  headers: texts.optional(),
  timeout: z.number().optional(),
});
export const languageServers = z.record(
  z.string(),
  program.extend({ extensionToLanguage: z.record(z.string().startsWith("."), z.string()) }),
);
const monitors = z.array(
  z.object({ name: z.string().min(1), command: z.string().min(1), description: z.string().min(1) }),
);

export function checkServers(plugin: HostView, report: Report): void {
  for (const source of plugin.serverSources) {
    const map = child(source, "mcpServers") ?? source;
    if (asObject(map.value)?.$schema === undefined) {
      report.shape("server-invalid", map, z.record(z.string(), z.object({})), "Claude Code cannot load these servers");
    }
  }
  for (const server of plugin.servers) {
    const { type = "stdio", cwd } = server.value;
    if (!report.shape("server-invalid", server, type === "stdio" ? program : remote, "Claude Code skips this server"))
      continue;
    // An empty URL marks a connector that the user fills in.
    if (server.url && !server.url.includes("${")) {
      report.shape("server-invalid", server, z.object({ url: z.url() }), "Claude Code cannot reach this server");
    }
    if (cwd !== undefined) {
      const message = `Claude Code ignores "cwd" and starts the server "${server.name}" in the user's project.`;
      report.warning(
        "server-key-ignored",
        message,
        "Start each path with ${CLAUDE_PLUGIN_ROOT}/.",
        atMember(server, "cwd"),
      );
    }
    checkServerLaunch(server, LAUNCH_RULES, report);
    checkVariables(server, report);
    checkServerSettings(server, plugin, report);
  }
}

/** Other tools' placeholders, and a whole value without braces. A root in the command has its own finding. */
const UNFILLED =
  /\$\{(?:workspace\w+|(?:env|input):\w+|PLUGIN_DATA|CLAUDE_(?:PLUGIN_(?:DIR|PATH)|PROJECT_ROOT))\}|(?<=:")\$[A-Z_]+(?=")/;

function checkVariables(server: FoundServer, report: Report): void {
  for (const key of ["command", "args", "env", "url", "headers"]) {
    const written = UNFILLED.exec(JSON.stringify(server.value[key] ?? ""))?.[0];
    if (!written) continue;
    const message = `Claude Code leaves ${written} as it is in "${key}" of the server "${server.name}".`;
    const fix =
      "Use ${CLAUDE_PLUGIN_ROOT}, ${CLAUDE_PLUGIN_DATA}, ${CLAUDE_PROJECT_DIR} or ${NAME} for a user's variable.";
    report.warning("variable-unfilled", message, fix, atMember(server, key));
  }
}

export function checkOtherPrograms(plugin: HostView, report: Report): void {
  const lsp = report.tree.json(CLAUDE_DEFAULTS.lspServers);
  if (lsp) report.shape("component-invalid", lsp, languageServers, "Claude Code cannot load this language server");
  const listed = report.tree.json(CLAUDE_DEFAULTS.monitors);
  if (listed) report.shape("component-invalid", listed, monitors, "Claude Code cannot load this monitor");
  for (const { name, command, args, file, path } of plugin.languageServers) {
    if (command)
      checkLaunch(
        { subject: `The language server "${name}"`, command, args, place: { file, path } },
        LAUNCH_RULES,
        report,
      );
  }
  for (const { name, command, file, path } of plugin.monitors) {
    if (command)
      checkLaunch({ subject: `The monitor "${name}"`, command, place: { file, path } }, LAUNCH_RULES, report);
  }
}
