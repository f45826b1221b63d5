import type { HostDriver, LaunchOptions, SessionLaunch } from "@hostpack/host-kit/testing";
import { perform } from "./steps";
import { judge, LOG_FILTER, loadProblems } from "./verdicts";
import { encode, parse } from "./wire";

function toToml(value: unknown): string {
  if (Array.isArray(value)) return `[${value.map(toToml).join(", ")}]`;
  if (typeof value !== "object" || value === null) return JSON.stringify(value);
  const pairs = Object.entries(value).map(([key, inner]) => `${JSON.stringify(key)} = ${toToml(inner)}`);
  return `{ ${pairs.join(", ")} }`;
}

function launch({
  prompt,
  resume,
  modelUrl,
  model,
  permissions,
  trustHooks,
  args,
  config,
}: LaunchOptions): SessionLaunch {
  const settings = {
    model: model ?? "gpt-5.5",
    approval_policy: permissions === "allow" ? "never" : "on-request",
    sandbox_mode: permissions === "allow" ? "danger-full-access" : "read-only",
    mcp_optional_startup_grace_ms: 30_000,
    "analytics.enabled": false,
    ...config,
    model_provider: "scripted",
    "model_providers.scripted": {
      name: "scripted",
      base_url: `${modelUrl}/v1`,
      wire_api: "responses",
      request_max_retries: 0,
      stream_max_retries: 0,
    },
  };
  return {
    args: [
      ...(resume ? ["exec", "resume", "--last"] : ["exec"]),
      ...["--json", "--skip-git-repo-check"],
      ...(trustHooks ? ["--dangerously-bypass-hook-trust"] : []),
      ...Object.entries(settings).flatMap(([key, value]) => ["-c", `${key}=${toToml(value)}`]),
      ...args,
      ...["--", prompt],
    ],
    env: { RUST_LOG: LOG_FILTER },
  };
}

export const codexDriver: HostDriver = {
  boxes: {
    codex: { mcpFile: ".mcp.json", httpType: "http" },
    "agent-plugins": { mcpFile: "mcp.json", httpType: "streamable-http" },
  },
  catalogueFor: (marketplace, plugins) => ({
    name: marketplace,
    plugins: plugins.map(({ name, path }) => ({ name, source: { source: "local", path } })),
  }),
  configFolder: { name: ".codex", variable: "CODEX_HOME" },
  reservedEnv: /^(CODEX_\w+_HOME|OPENAI_BASE_URL)$/,
  env: () => ({}),
  logFolders: [".codex/sessions"],
  list: {
    args: ["plugin", "list", "--json"],
    parse: (stdout) =>
      (JSON.parse(stdout) as { installed: { name: string; marketplaceName: string; enabled: boolean }[] }).installed
        .filter(({ enabled }) => enabled)
        .map(({ name, marketplaceName }) => ({ name, marketplace: marketplaceName, servers: [] })),
  },
  launch,
  parse,
  encode,
  perform,
  invocation: (plugin, name, args) => `$${plugin}:${name}${args ? ` ${args}` : ""}`,
  wasInvoked: (plugin, name, { requests }) =>
    requests.some(({ messages }) =>
      messages.some(({ text }) => text.startsWith(`<skill>\n<name>${plugin}:${name}</name>`)),
    ),
  judge,
  loadProblems,
};
