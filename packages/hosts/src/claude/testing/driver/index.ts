import type { CallResult, HostDriver, LaunchOptions, SessionLaunch, Transcript } from "@hostpack/host-kit/testing";
import { eventsOf } from "@hostpack/host-kit/testing";
import { mcpName, perform } from "./steps";
import { encode, parse } from "./wire";

interface Init {
  subtype: string;
  slash_commands?: string[];
  plugins?: { source: string }[];
  mcp_servers?: { name: string; status: string }[];
  plugin_errors?: { plugin: string; message: string }[];
}

interface Listed {
  id: string;
  enabled: boolean;
  mcpServers?: object;
  errors?: string[];
}

const BUILT_IN_TOOLS = ["Bash", "Read", "Write", "Edit", "NotebookEdit", "Skill", "Agent", "WebFetch"];

function launch({ prompt, resume, model, permissions, args, config, steps, plugins }: LaunchOptions): SessionLaunch {
  const servers = plugins.flatMap(({ name, servers }) => servers.map((server) => mcpName(`plugin_${name}_${server}`)));
  // Claude Code 2.1.358 refuses `bypassPermissions` to root, which is who runs most CI jobs.
  const allowed = permissions === "allow" ? [...BUILT_IN_TOOLS, ...servers.map((server) => `mcp__${server}`)] : [];
  // Its main loop has Grep only when the command line names it.
  if (steps.some(({ kind }) => kind === "search")) allowed.push("Grep");
  return {
    args: [
      ...["-p", "--output-format", "stream-json", "--verbose", "--include-hook-events"],
      ...["--permission-mode", "default", "--model", model ?? "claude-opus-5-6"],
      ...["--settings", JSON.stringify({ skipWebFetchPreflight: true, ...config })],
      ...(allowed.length > 0 ? ["--allowedTools", allowed.join(",")] : []),
      ...(resume ? ["--continue"] : []),
      ...args,
      ...["--", prompt],
    ],
  };
}

function initOf({ events }: Transcript): Init | undefined {
  return eventsOf<Init>(events, "system").find(({ subtype }) => subtype === "init");
}

function judge({ id, isError, output }: CallResult, { events }: Transcript): "ok" | "failed" | "denied" {
  if (!isError) return "ok";
  const denials = eventsOf<{ permission_denials?: { tool_use_id: string }[] }>(events, "result");
  const isListed = denials.some((event) => event.permission_denials?.some(({ tool_use_id }) => tool_use_id === id));
  return isListed || /^PreToolUse:\S+ hook /.test(output) ? "denied" : "failed";
}

function loadProblems(transcript: Transcript): string[] {
  const init = initOf(transcript);
  if (!init) return [];
  const problems = (init.plugin_errors ?? []).map(({ plugin, message }) => `${plugin}: ${message}`);
  for (const { name, marketplace, servers, errors = [] } of transcript.plugins) {
    problems.push(...errors.map((error) => `${name}@${marketplace}: ${error}`));
    if (!init.plugins?.some(({ source }) => source === `${name}@${marketplace}`)) {
      problems.push(`The plugin "${name}" did not load.`);
      continue;
    }
    for (const server of servers) {
      const status = init.mcp_servers?.find((entry) => entry.name === `plugin:${name}:${server}`)?.status;
      if (status === "connected") continue;
      const cause = status ?? "dropped: a required setting is missing, or another server has the same command";
      problems.push(`The MCP server "${server}" of "${name}" did not start (${cause}).`);
    }
  }
  return problems;
}

export const claudeDriver: HostDriver = {
  boxes: { claude: { mcpFile: ".mcp.json", httpType: "http" } },
  settingArgs: (settings) => Object.entries(settings).flatMap(([key, value]) => ["--config", `${key}=${value}`]),
  configFolder: { name: ".claude", variable: "CLAUDE_CONFIG_DIR" },
  reservedEnv:
    /^(ANTHROPIC_\w*(URL|SOCKET|DIR)|CLAUDE_CODE_(USE_(BEDROCK|VERTEX|FOUNDRY)|OAUTH_TOKEN|TMPDIR|PLUGIN_\w+_DIR))$/,
  env: ({ modelUrl, temp }) => ({
    ANTHROPIC_BASE_URL: modelUrl,
    ANTHROPIC_API_KEY: "hostpack-scripted-model",
    CLAUDE_CODE_TMPDIR: temp,
    CLAUDE_CODE_DISABLE_NONESSENTIAL_TRAFFIC: "1",
    DISABLE_TELEMETRY: "1",
    DISABLE_AUTOUPDATER: "1",
    // A subagent answers within its step, and the first request waits for slow servers.
    CLAUDE_CODE_DISABLE_BACKGROUND_TASKS: "1",
    CLAUDE_CODE_MCP_STARTUP_WAIT_MS: "30000",
  }),
  certificateVariable: "NODE_EXTRA_CA_CERTS",
  logFolders: [],
  list: {
    args: ["plugin", "list", "--json"],
    // Claude Code 2.1.358 leaves a marketplace plugin's broken hook file out of the session's `plugin_errors`.
    reportsErrors: true,
    parse: (stdout) =>
      (JSON.parse(stdout) as Listed[])
        .filter(({ id, enabled }) => enabled && !id.endsWith("@builtin"))
        .map(({ id, mcpServers = {}, errors }) => {
          const [name = "", marketplace = ""] = id.split("@");
          return { name, marketplace, servers: Object.keys(mcpServers), errors };
        }),
  },
  launch,
  parse,
  encode,
  perform,
  invocation: (plugin, name, args) => `/${plugin}:${name}${args ? ` ${args}` : ""}`,
  wasInvoked: (plugin, name, transcript) => initOf(transcript)?.slash_commands?.includes(`${plugin}:${name}`) ?? false,
  judge,
  loadProblems,
};
