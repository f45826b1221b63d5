import { join } from "node:path";
import { HOME_DATA_FOLDER } from "@hostpack/core";
import {
  type CallResult,
  chatSkillDetection,
  encodeChatReply,
  eventsOf,
  type HostDriver,
  type LaunchOptions,
  parseObject,
  readChatRequest,
  type SessionLaunch,
  type SkillDetection,
  type Transcript,
} from "@hostpack/host-kit/testing";
import { ENTRY_MODULE, SERVERS_FILE } from "../layout";
import { CONFIG_FOLDER, configuredPlugins, configurePlugin } from "../user-config";
import { OBSERVER, OBSERVER_FILE, type Observation } from "./observer";
import { readOffered } from "./offered";
import { perform, WORDS } from "./perform";

type Major = keyof typeof WORDS;
type Verdict = ReturnType<HostDriver["judge"]>;

const LOAD_FAILURE = /\bmessage="(failed to load plugin|server unavailable|mcp connect failed)/i;
const COMPACTION = /^(You are a context summarization agent|You MUST summarize the conversation above)/;

/** Without these, 1.19.5 spends a minute trying to install its plugin library. */
const VERSION_1_FILES = {
  "node_modules/.keep": "",
  "package-lock.json": '{ "packages": { "": { "dependencies": { "@opencode-ai/plugin": "*" } } } }',
  [OBSERVER_FILE]: OBSERVER,
};

function launch(major: Major, options: LaunchOptions): SessionLaunch {
  const { prompt, resume, modelUrl, model = "scripted-model", permissions, args, config } = options;
  const scripted = {
    npm: "@ai-sdk/openai-compatible",
    options: { baseURL: `${modelUrl}/v1`, apiKey: "scripted" },
    models: { [model]: { limit: { context: 1_000_000, output: 32_000 } } },
  };
  const settings = {
    model: `scripted/${model}`,
    provider: { scripted },
    permission:
      permissions === "ask" ? { "*": "ask" } : { read: "allow", external_directory: "allow", doom_loop: "allow" },
    // Otherwise 1.19.5 ends the run at the first question.
    ...(major === 1 && { experimental: { continue_loop_on_deny: true } }),
    ...config,
  };
  // Only version 1 can start a command from its command line. In version 2 the box's entry module reads the prompt.
  const [, command, rest] = (major === 1 && /^\/(\S+:\S+) ?(.*)$/s.exec(prompt)) || [];
  return {
    args: [
      ...["run", "--format=json", "--title=Test"],
      // Version 2 would start a service that outlives the run.
      ...(major === 2 ? ["--standalone"] : []),
      ...(resume ? ["--continue"] : []),
      ...(command ? [`--command=${command}`] : []),
      ...args,
    ],
    // A prompt that is an argument gets quotes around it.
    input: rest ?? prompt,
    env: { OPENCODE_CONFIG_CONTENT: JSON.stringify(settings) },
  };
}

function judgeVersion1({ id }: CallResult, { events }: Transcript): Verdict {
  const seen = eventsOf<Observation>(events, "hostpack.call").filter((each) => each.id === id);
  const state = seen.findLast((each) => each.state)?.state;
  if (state?.status === "completed") return state.metadata?.exit ? "failed" : "ok";
  const wasRefused =
    !seen.some(({ admitted }) => admitted) || /^The user (rejected|has specified)/.test(state?.error ?? "");
  return state && wasRefused ? "denied" : "failed";
}

/** The model is told the type of an error. What a plugin throws has none of its own. */
function judgeVersion2({ output, call }: CallResult): Verdict {
  const { type } = Object(parseObject(output)?.error);
  if (type) return /^(unknown|permission\.)/.test(type) ? "denied" : "failed";
  return call.name === "shell" && /^Exited with code [1-9]/m.test(output) ? "failed" : "ok";
}

function driverFor(major: Major): HostDriver {
  return {
    boxes: { opencode: { mcpFile: SERVERS_FILE } },
    // 1.19.5 prints only the number.
    forVersion: (printed) => driverFor(/(?<![\d.])[01]\.\d+\.\d/.test(printed) ? 1 : 2),
    configFolder: CONFIG_FOLDER,
    configFiles: major === 1 ? VERSION_1_FILES : undefined,
    reservedEnv: /^OPENCODE_(CONFIG(_CONTENT)?|DB|TEST_HOME|MODELS_(URL|PATH))$/,
    env: () => ({ OPENCODE_DISABLE_MODELS_FETCH: "1", OPENCODE_DISABLE_AUTOUPDATE: "1" }),
    logFolders: [".local/share/opencode/log", HOME_DATA_FOLDER],
    install({ plugin, folder }, _isInstalled, home) {
      configurePlugin(join(home, CONFIG_FOLDER.name), plugin, folder);
      return [];
    },
    list: (home) =>
      configuredPlugins(join(home, CONFIG_FOLDER.name)).map(({ name }) => ({ name, marketplace: "", servers: [] })),
    launch: (options) => launch(major, options),

    parse(path, headers, body) {
      const request = readChatRequest(path, body);
      if (!request) return undefined;
      const { messages, tools } = request;
      const compacts = [messages[0], messages.at(-1)].some((message) => COMPACTION.test(message?.text ?? ""));
      const isTitle = !tools.length && /^You are a title generator/.test(messages[0]?.text ?? "");
      const agent = headers["x-opencode-parent-session-id"] ? String(headers["x-opencode-session-id"]) : undefined;
      const said = messages.filter(({ role }) => role === "system" || role === "user").map(({ text }) => text);
      const offered = readOffered(said.join("\n"), tools);
      return { purpose: compacts ? "compaction" : isTitle ? "side" : "turn", agent, messages, offered };
    },
    // 2.2.5 asks again for a summary that lacks its headings.
    encode: (reply) =>
      encodeChatReply(
        "text" in reply && reply.text.startsWith("<summary>")
          ? { ...reply, text: `## Objective\n${reply.text}\n## Work State\n- None\n## Next Move\n1. Go on.` }
          : reply,
      ),
    perform: (step, context) => perform(WORDS[major], step, context),

    invocation: (plugin, name, args) => [`/${plugin}:${name}`, args].filter(Boolean).join(" "),
    wasInvoked: (plugin, name, { requests: [request] }) =>
      !!request && !request.messages.findLast(({ role }) => role === "user")?.text.startsWith(`/${plugin}:${name}`),
    judge: major === 1 ? judgeVersion1 : judgeVersion2,

    loadProblems: ({ log }) =>
      log.split("\n").flatMap((line) => {
        if (LOAD_FAILURE.test(line)) return line.replace(/^.*?\bmessage=/, "").slice(0, 500);
        const entry = line.includes(ENTRY_MODULE) ? parseObject(line) : undefined;
        return entry?.source === ENTRY_MODULE ? `The plugin ${entry.plugin} failed: ${entry.text}` : [];
      }),
  };
}

export const driver: HostDriver = driverFor(1);

const [byName, byId] = [chatSkillDetection("skill", "name"), chatSkillDetection("skill", "id")];

export const skillDetection: SkillDetection = {
  ...byName,
  chosenSkills: (body, offered) => [...byName.chosenSkills(body, offered), ...byId.chosenSkills(body, offered)],
};
