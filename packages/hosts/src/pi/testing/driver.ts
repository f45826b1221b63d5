import fs from "node:fs";
import path from "node:path";
import { flatName } from "@hostpack/host-kit";
import type {
  CallResult,
  HostDriver,
  InstalledPlugin,
  LaunchOptions,
  OfferedPart,
  SessionLaunch,
  Transcript,
} from "@hostpack/host-kit/testing";
import { encodeChatReply, eventsOf, parseObject, readChatRequest } from "@hostpack/host-kit/testing";
import { facts } from "../facts";
import { SERVERS_FILE } from "../layout";
import { readListing } from "../listing";
import { perform } from "./steps";

/** Off unless the user asks for them. A script gets those that it calls. */
const OPTIONAL_TOOLS = ["grep", "find", "ls", "codemode"];
const CHARACTERS: Record<string, string> = { amp: "&", lt: "<", gt: ">", quot: '"', apos: "'" };
const SKILL = /^ {2}<skill>\n {4}<name>(.*?)<\/name>.*?<location>(.*?)<\/location>\n {2}<\/skill>/gms;

function readSkills(system: string): OfferedPart[] {
  return [...system.matchAll(SKILL)].map(([listing, name = "", location = ""]) => {
    const file = location.replace(/&(\w+);/g, (all, entity: string) => CHARACTERS[entity] ?? all);
    const isLoose = /[\\/]\.(agents|pi(\/agent)?)[\\/]skills[\\/]/.test(file);
    return { name, id: name, listing, path: file, fromPlugin: !isLoose };
  });
}

/** An invocation is worded for a command. A skill's takes a prefix. */
function asTyped({ prompt, steps, plugins }: LaunchOptions): string {
  const name = /^\/(\S+)/.exec(prompt)?.[1] ?? "";
  const isInvoked = steps.some((step) => step.kind === "invoke" && flatName(step.name) === name);
  return isInvoked && plugins.some(({ skills }) => skills?.includes(name)) ? `/skill:${prompt.slice(1)}` : prompt;
}

function launch(options: LaunchOptions): SessionLaunch {
  const { resume, modelUrl, model = "scripted-model", permissions, steps, args, config } = options;
  const provider = {
    baseUrl: `${modelUrl}/v1`,
    api: "openai-completions",
    apiKey: "scripted",
    models: [{ id: model }],
  };
  const called = steps.map((step) => (step.kind === "search" ? "grep" : step.kind === "raw" && step.name));
  const optional = OPTIONAL_TOOLS.filter((name) => called.includes(name));
  return {
    args: [
      ...["--mode", "json", ...(resume ? ["--continue"] : [])],
      // Pi asks about nothing, so where nobody may approve a call, the model gets no tool that can change anything.
      ...(permissions === "ask" ? ["--exclude-tools", "bash,powershell,write,edit,mcp__*"] : []),
      ...[...args, "--", asTyped(options)],
    ],
    settings: {
      ".pi/agent/models.json": { providers: { scripted: provider } },
      ".pi/agent/settings.json": {
        defaultProvider: "scripted",
        defaultModel: model,
        defaultTools: optional.length ? optional.map((name) => `+${name}`) : undefined,
        ...(steps.some(({ kind }) => kind === "compact") && { compaction: { keepRecentTokens: 1 } }),
        ...config,
      },
    },
  };
}

function judge({ id, output }: CallResult, { events }: Transcript): "ok" | "failed" | "denied" {
  const ends = eventsOf<{ toolCallId: string; isError: boolean; durationMs?: number }>(events, "tool_execution_end");
  const end = ends.find(({ toolCallId }) => toolCallId === id);
  if (!end?.isError) return end ? "ok" : "failed";
  // Only a call that ran has a duration.
  return end.durationMs !== undefined || /^(Validation failed|Tool \S+ not found)/.test(output) ? "failed" : "denied";
}

function loadProblems({ stderr, requests, plugins }: Transcript): string[] {
  // A session without the shell has had the servers' tools taken away too.
  const offered = requests.find((request) => request.offered.tools.some(({ name }) => name === "bash"))?.offered;
  const isSilent = (server: string): boolean =>
    !offered?.tools.some(({ name }) => new RegExp(`^${facts.mcpPattern(server)}`).test(name));
  return [
    ...stderr.split("\n").filter((line) => /^(Extension error|Failed to load)|MCP server.* did not start/.test(line)),
    // Without a terminal it says nothing of a server that fails, so one that offers no tool counts as such.
    ...(offered ? plugins : []).flatMap(({ name, servers }) =>
      servers.filter(isSilent).map((server) => `The MCP server "${server}" of "${name}" did not start.`),
    ),
  ];
}

function listPlugins(stdout: string): InstalledPlugin[] {
  return readListing(stdout).map(({ name, folder = "" }) => {
    const file = path.join(folder, SERVERS_FILE);
    const servers = folder && fs.existsSync(file) && parseObject(fs.readFileSync(file, "utf8"))?.mcpServers;
    return { name, marketplace: "", servers: Object.keys(servers || {}) };
  });
}

export const piDriver: HostDriver = {
  boxes: { pi: { mcpFile: SERVERS_FILE } },
  configFolder: { name: ".pi/agent", variable: "PI_CODING_AGENT_DIR" },
  reservedEnv: /^PI_(CODING_AGENT_SESSION_DIR|PACKAGE_DIR)$/,
  // Not PI_OFFLINE, with which `pi update` does nothing.
  env: () => ({ PI_SKIP_VERSION_CHECK: "1", PI_TELEMETRY: "0" }),
  logFolders: [],
  list: { args: ["list"], parse: listPlugins },
  launch,

  parse(url, _headers, body) {
    const request = readChatRequest(url, body);
    if (!request) return undefined;
    const { tools } = request;
    const messages = request.messages.map((each) =>
      String(each.role) === "developer" ? { ...each, role: "system" as const } : each,
    );
    const system = messages[0]?.text ?? "";
    const servers = [...system.matchAll(/^<plugin_([\w-]+)>\n(.*?)\n<\/plugin_\1>/gms)].map(
      ([, name = "", instructions = ""]) => ({ name, instructions }),
    );
    return {
      purpose: system.startsWith("You are a context summarization assistant") ? "compaction" : "turn",
      messages,
      offered: { skills: readSkills(system), agents: [], tools, servers },
    };
  },
  encode: encodeChatReply,
  perform,

  invocation: (_plugin, name, args) => `/${flatName(name)} ${args ?? ""}`.trim(),
  // What it does not know, it sends as it was typed.
  wasInvoked: (_plugin, name, { requests: [first] }) =>
    !first?.messages.some(({ role, text }) => role === "user" && text.split(" ")[0] === `/${flatName(name)}`),
  judge,
  loadProblems,
};
