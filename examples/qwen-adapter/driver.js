// How `runInHost` and `hostpack eval` run the real Qwen Code 0.24.4 against a model of their own.
import {
  callIfOffered,
  chatSkillDetection,
  DEFAULT_TASK,
  encodeChatReply,
  eventsOf,
  findPart,
  isRefusal,
  offeredPart,
  pickOne,
  rawCall,
  readChatRequest,
  serversOf,
  unsupportedStep,
} from "hostpack/host";
import { MANIFEST } from "./box.js";
import { facts } from "./facts.js";
import { readListing } from "./installer.js";

/** @import { HostDriver, Offered, OfferedTool, Performance, StepContext, ToolStep } from "hostpack/host" */

const OWN_AGENTS = ["general-purpose", "Explore", "statusline-setup", "review-agent", "claude-code", "codex"];
const SETTINGS = { security: { auth: { selectedType: "openai" } }, memory: { enableManagedAutoMemory: false } };

/**
 * Skills, commands, deferred tools and servers are listed in reminders, and agents in the `agent` tool.
 * @type {(reminders: string, tools: OfferedTool[]) => Offered}
 */
function readOffered(reminders, tools) {
  const agents = tools.find(({ name }) => name === "agent")?.description?.split("\n\nWhen using")[0] ?? "";
  const deferred = [...reminders.matchAll(/^- "([\w-]+)": "/gm)].map(([, name = ""]) => ({ name, deferred: true }));
  return {
    // A command has no plugin in its name, and no location.
    skills: [...reminders.matchAll(/<skill>\n<name>\n(.*?)\n<\/name>.*?<\/skill>/gs)].map(([listing, id = ""]) =>
      listing.includes("<location>") ? offeredPart(id, listing) : { name: id, id, listing, fromPlugin: true },
    ),
    agents: [...agents.matchAll(/^- \*\*(.+?)\*\*:.*$/gm)].map(([listing, id = ""]) => ({
      ...{ name: id, id, listing },
      fromPlugin: !OWN_AGENTS.includes(id),
    })),
    tools: [...tools, ...deferred],
    servers: (/supplied by the MCP server\..*?\n(.*?)<\/system-reminder>/s.exec(reminders)?.[1] ?? "")
      .split(/^### /m)
      .slice(1)
      .map((section) => ({ name: section.replace(/\n.*/s, ""), instructions: section.replace(/^.*\n/, "").trim() })),
  };
}

/** @type {(step: ToolStep, context: StepContext) => Performance} */
function* callMcp({ name, server, plugin, input = {} }, context) {
  /** @type {(tool: OfferedTool, servers: string[] | undefined) => boolean} */
  const isOn = (tool, servers) => !!servers?.some((each) => tool.name === facts.mcpToolName("", each, name));
  // The kit knows the servers only of the plugins that it installed itself.
  const wanted = server ? [server] : serversOf(plugin, context);
  const own = serversOf(context.plugin, context);
  const tool = pickOne(
    `the tool "${name}"`,
    context.offered.tools.filter((each) => each.name.startsWith("mcp__")),
    (each) => (wanted?.length ? isOn(each, wanted) : isOn(each, own) || each.name.endsWith(`__${name}`)),
    (each) => isOn(each, own),
  );
  return isRefusal(tool) ? tool : yield { name: tool.name, input };
}

/** @type {HostDriver["perform"]} */
function* perform(step, context) {
  /** @type {(name: string, input: unknown) => Performance} */
  const call = (name, input) => callIfOffered({ name, input }, context);
  const { resolve } = context;
  switch (step.kind) {
    case "shell":
      return yield* call("run_shell_command", { command: step.command });
    case "write":
      return yield* call("write_file", { file_path: resolve(step.path), content: step.content });
    case "edit":
      // It edits only a file that the model has read.
      yield* call("read_file", { file_path: resolve(step.path) });
      return yield* call("edit", { file_path: resolve(step.path), old_string: step.oldText, new_string: step.newText });
    case "read":
      return yield* call("read_file", { file_path: resolve(step.path) });
    case "search":
      return yield* call("grep_search", { pattern: step.pattern, path: resolve(step.path ?? "."), glob: step.glob });
    case "tool":
      return yield* callMcp(step, context);
    case "skill": {
      const skill = findPart("skill", step, context);
      return isRefusal(skill) ? skill : yield* call("skill", { skill: skill.id, args: step.args });
    }
    case "agent": {
      const agent = step.name ? findPart("agent", { ...step, name: step.name }, context) : { id: "general-purpose" };
      if (isRefusal(agent)) return agent;
      // Only its task tells one subagent's requests from another's.
      const prompt = step.prompt ?? `${DEFAULT_TASK} (${context.events.length})`;
      return yield* call("agent", { subagent_type: agent.id, description: "Task", prompt, run_in_background: false });
    }
    case "raw":
      return step.force ? yield rawCall(step) : yield* call(step.name, step.input);
    case "find-tools":
      return undefined;
    default:
      return unsupportedStep(`The driver for Qwen Code has no "${step.kind}" step.`);
  }
}

/** @type {HostDriver} */
const driver = {
  boxes: { qwen: { mcpFile: MANIFEST, httpUrlKey: "httpUrl" } },
  configFolder: { name: ".qwen", variable: "QWEN_HOME" },
  reservedEnv: /^(OPENAI_BASE_URL|QWEN_RUNTIME_DIR)$/,
  env: ({ modelUrl }) => ({
    OPENAI_BASE_URL: `${modelUrl}/v1`,
    OPENAI_API_KEY: "scripted",
    OPENAI_MODEL: "scripted-model",
    QWEN_USAGE_STATISTICS_ENABLED: "false",
  }),
  logFolders: [],
  install: ({ plugin, folder }, isInstalled) => [
    ...(isInstalled ? [["extensions", "uninstall", plugin]] : []),
    ["extensions", "install", folder, "--consent"],
  ],
  list: {
    args: ["extensions", "list"],
    parse: (stdout) =>
      readListing(stdout).flatMap(({ name, enabled }) => (enabled ? [{ name, marketplace: "", servers: [] }] : [])),
  },
  launch: ({ prompt, resume, model, permissions, args, config }) => ({
    args: [
      ...[`--prompt=${prompt}`, "--output-format=stream-json"],
      `--approval-mode=${permissions === "allow" ? "yolo" : "default"}`,
      ...(resume ? ["--continue"] : []),
      ...(model ? [`--model=${model}`] : []),
      ...args,
    ],
    settings: { ".qwen/settings.json": { ...SETTINGS, ...config } },
  }),

  parse(path, _headers, body) {
    const request = readChatRequest(path, body);
    if (!request) return undefined;
    const { messages, tools } = request;
    const typed = messages.filter(({ role }) => role === "user").map(({ text }) => text);
    const [system = ""] = messages.map(({ text }) => text);
    const agent = tools.length && !system.startsWith("You are Qwen Code") ? system + typed[0] : undefined;
    return { purpose: tools.length ? "turn" : "side", agent, messages, offered: readOffered(typed.join("\n"), tools) };
  },
  encode: encodeChatReply,
  perform,

  invocation: () => unsupportedStep("The driver for Qwen Code cannot type a slash command."),
  wasInvoked: () => false,

  judge({ id }, { events }) {
    /** @type {{ permission_denials?: { tool_use_id: string }[] }[]} */
    const ends = eventsOf(events, "result");
    // It lists no denial inside a subagent, so one counts as a failure there.
    if (ends.some((end) => end.permission_denials?.some(({ tool_use_id }) => tool_use_id === id))) return "denied";
    /** @type {{ message: { content: { tool_use_id?: string, is_error?: boolean }[] } }[]} */
    const replies = eventsOf(events, "user");
    const result = replies.flatMap(({ message }) => message.content).find(({ tool_use_id }) => tool_use_id === id);
    return result && !result.is_error ? "ok" : "failed";
  },

  loadProblems({ events, plugins }) {
    /** @type {{ mcp_servers?: { name: string, status: string }[] }[]} */
    const starts = eventsOf(events, "system");
    const started = starts.find(({ mcp_servers }) => mcp_servers)?.mcp_servers;
    return (started ? plugins : []).flatMap(({ name, servers }) =>
      servers
        .filter((server) => !started?.some((each) => each.name === server && each.status === "connected"))
        .map((server) => `The MCP server "${server}" of "${name}" did not start.`),
    );
  },
};

/** @type {import("hostpack/host").HostTesting} */
export const session = { driver, skillDetection: chatSkillDetection("skill", "skill") };
