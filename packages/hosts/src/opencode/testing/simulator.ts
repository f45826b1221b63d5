import { type Environment, HOME_DATA_FOLDER, type Payload } from "@hostpack/core";
import { IN_PROCESS_HOOKS_FILE } from "@hostpack/host-kit";
import {
  commonPayload,
  endedBadly,
  expand,
  failed,
  type HookReading,
  type HostSimulator,
  type Installation,
  type NeutralCall,
  parseObject,
  settingsAsVariables,
  startInProcessHook,
  testsAs,
} from "@hostpack/host-kit/testing";
import { facts } from "../facts";
import { CALLER_KEY, PROJECT_VARIABLE, SERVERS_FILE } from "../layout";

function spell(call: NeutralCall): [name: string, input: Payload] {
  switch (call.kind) {
    case "shell":
      return ["bash", { command: call.command }];
    case "edit":
      return call.oldText === undefined
        ? ["write", { filePath: call.path, content: call.content }]
        : ["edit", { filePath: call.path, oldString: call.oldText, newString: call.content }];
    case "read":
      return ["read", { filePath: call.path }];
    case "search":
      return ["grep", { pattern: call.pattern, path: call.path, include: call.glob }];
    case "web":
      return call.url === undefined ? ["websearch", { query: call.query }] : ["webfetch", { url: call.url }];
    case "skill":
      return ["skill", { name: call.skill }];
    case "agent":
      return ["task", { subagent_type: call.agent, description: "Task", prompt: call.prompt }];
    case "mcp":
      return [facts.mcpToolName("", call.server, call.tool), {}];
    default:
      return [call.name, {}];
  }
}

function environmentOf(installation: Installation, user: Environment): Environment {
  return { ...settingsAsVariables(installation), ...user, [PROJECT_VARIABLE]: installation.project };
}

/** Plays OpenCode 1.19.5, the version that can do less, together with the box's entry module. */
export const simulator: HostSimulator = {
  boxes: { opencode: { hooksFile: IN_PROCESS_HOOKS_FILE, mcpFile: SERVERS_FILE } },
  clientName: "opencode",
  folders: ({ name }) => ({ root: `.cache/opencode/packages/${name}`, data: `${HOME_DATA_FOLDER}/${name}` }),
  matches: testsAs,

  deliver(event) {
    const payload = { ...commonPayload(event), major_version: 1, transcript: event.transcript };
    if (!event.tool) return { payload };
    const [name, input] = spell(event.tool);
    const call = { tool_name: name, tool_input: { ...input, ...event.tool.input }, tool_response: event.fields.output };
    return { payload: { ...payload, ...call }, names: [name] };
  },

  startHook: (handler, installation, _event, user) =>
    startInProcessHook(handler, installation, environmentOf(installation, user)),

  read(event, ended, handler) {
    const failure = endedBadly(ended);
    if (failure) return failed(event, failure, handler.onFailure === "block");
    const { ask, message: _, ...reading }: HookReading = parseObject(ended.stdout) ?? {};
    return ask === undefined ? reading : { deny: ask, context: reading.context };
  },

  // As version 2 does, since in version 1 the entry module tells the server.
  callMeta: (_installation, { sessionId }) => ({ [CALLER_KEY]: sessionId }),

  startServer: ({ args = [] }, installation, user) => ({
    command: process.execPath,
    args: args.map((word) => expand(word, { PLUGIN_ROOT: installation.root })),
    cwd: installation.project,
    env: environmentOf(installation, user),
  }),
};
