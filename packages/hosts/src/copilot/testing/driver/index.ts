import type { CallResult, HostDriver, LaunchOptions, SessionLaunch, Transcript } from "@hostpack/host-kit/testing";
import { encodeChatReply, eventsOf, unsupportedStep } from "@hostpack/host-kit/testing";
import { loadedServers, perform } from "./steps";
import { parse } from "./wire";

interface Completion {
  data: { toolCallId: string; success: boolean; error?: { code?: string } };
}

function launch({ prompt, resume, model, permissions, args, config }: LaunchOptions): SessionLaunch {
  return {
    args: [
      `--prompt=${prompt}`,
      ...["--output-format", "json", "--no-auto-update", "--disable-builtin-mcps"],
      ...(permissions === "allow" ? ["--allow-all"] : []),
      ...(resume ? ["--continue"] : []),
      ...args,
    ],
    env: model ? { COPILOT_MODEL: model } : {},
    settings: { ".copilot/settings.json": config },
  };
}

function judge({ id, call, output }: CallResult, { events }: Transcript): "ok" | "failed" | "denied" {
  const end = eventsOf<Completion>(events, "tool.execution_complete").find(({ data }) => data.toolCallId === id)?.data;
  if (!end?.success) return end?.error?.code === "denied" || end?.error?.code === "rejected" ? "denied" : "failed";
  // Copilot CLI 1.0.102 counts a command that exits non-zero as a success.
  const isShell = call.name === "bash" || call.name === "powershell";
  return isShell && /exit code [1-9]\d*>\s*$/m.test(output) ? "failed" : "ok";
}

function loadProblems({ events, log, plugins }: Transcript): string[] {
  // The reason for a refused manifest, hook file or server entry is only in the log.
  const problems = log
    .split("\n")
    .filter((line) => /\[(ERROR|WARNING)\]/.test(line) && /plugin/i.test(line))
    .map((line) => line.replace(/^\S+ \[\w+\] (\[\S+\] )?/, ""));
  const skills = eventsOf<{ data: { skills: { path?: string }[] } }>(events, "session.skills_loaded").at(-1)?.data
    .skills;
  for (const plugin of skills ? plugins : []) {
    for (const skill of plugin.skills ?? []) {
      const ending = `/${plugin.name}/skills/${skill}/SKILL.md`;
      if (skills?.some(({ path }) => path?.replaceAll("\\", "/").endsWith(ending))) continue;
      problems.push(`The skill "${skill}" of "${plugin.name}" did not load.`);
    }
  }
  const loaded = loadedServers(events);
  for (const { name, servers } of loaded ? plugins : []) {
    const own = loaded?.filter(({ sourcePlugin }) => sourcePlugin === name) ?? [];
    for (const server of new Set([...servers, ...own.map((entry) => entry.name)])) {
      const entry = own.find((candidate) => candidate.name === server);
      if (entry?.status === "connected" || entry?.status === "pending") continue;
      problems.push(
        `The MCP server "${server}" of "${name}" did not start (${entry?.error ?? entry?.status ?? "dropped"}).`,
      );
    }
  }
  return problems;
}

export const copilotDriver: HostDriver = {
  boxes: { "agent-plugins": { mcpFile: "mcp.json", httpType: "streamable-http" } },
  configFolder: { name: ".copilot", variable: "COPILOT_HOME" },
  reservedEnv: /^(COPILOT_\w+_HOME|COPILOT_(OFFLINE|GITHUB_TOKEN|PROVIDER_BASE_URL))$/,
  env: ({ modelUrl, sharedCache }) => ({
    COPILOT_OFFLINE: "true",
    COPILOT_AUTO_UPDATE: "false",
    COPILOT_MODEL: "scripted-model",
    COPILOT_PROVIDER_BASE_URL: `${modelUrl}/v1`,
    // Only the 235 MB that it unpacks: the rest of its cache holds servers' tool lists, which must not carry over.
    COPILOT_PKG_CACHE_HOME: sharedCache,
  }),
  logFolders: [".copilot/logs"],
  list: {
    args: ["plugin", "list", "--json"],
    parse: (stdout) =>
      (JSON.parse(stdout) as { name: string; marketplace?: string; enabled?: boolean }[])
        .filter(({ enabled }) => enabled !== false)
        .map(({ name, marketplace = "" }) => ({ name, marketplace, servers: [] })),
  },
  launch,
  parse,
  encode: encodeChatReply,
  perform,
  invocation: () => unsupportedStep("Copilot CLI sends a slash command as plain text when it runs without a terminal."),
  wasInvoked: () => false,
  judge,
  loadProblems,
};
