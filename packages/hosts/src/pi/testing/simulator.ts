import { join } from "node:path";
import { HOME_DATA_FOLDER, type Payload } from "@hostpack/core";
import { IN_PROCESS_HOOKS_FILE } from "@hostpack/host-kit";
import {
  commonPayload,
  endedBadly,
  expand,
  failed,
  type HostSimulator,
  jsonLines,
  type NeutralCall,
  parseObject,
  settingsAsVariables,
  startInProcessHook,
  testsAs,
} from "@hostpack/host-kit/testing";
import { facts } from "../facts";
import { SERVERS_FILE } from "../layout";

/** The call as Pi 1.10.0 names it. The kit fires no event for a kind of tool that Pi lacks. */
export function spell(call: NeutralCall): [name: string, input: Payload] {
  switch (call.kind) {
    case "shell":
      return ["bash", { command: call.command }];
    case "edit":
      return call.oldText === undefined
        ? ["write", { path: call.path, content: call.content }]
        : ["edit", { path: call.path, edits: [{ oldText: call.oldText, newText: call.content }] }];
    case "read":
      return ["read", { path: call.path }];
    case "search":
      return ["grep", { pattern: call.pattern, path: call.path, glob: call.glob }];
    case "mcp":
      return [facts.mcpToolName("", call.server, call.tool), {}];
    default:
      return [call.kind === "other" ? call.name : call.kind, {}];
  }
}

/** Plays Pi together with the box's extension, which is what talks to the hooks. */
export const piSimulator: HostSimulator = {
  boxes: { pi: { hooksFile: IN_PROCESS_HOOKS_FILE, mcpFile: SERVERS_FILE } },
  clientName: "pi",
  folders: ({ name }) => ({ root: `.pi/agent/git/${name}`, data: `${HOME_DATA_FOLDER}/${name}` }),

  deliver(event) {
    const file = `.pi/agent/sessions/${event.sessionId}.jsonl`;
    const records = event.transcript.map(({ role, text }, index) => ({
      ...{ type: "message", id: `${index + 1}`, parentId: index ? `${index}` : null },
      message: { role: role === "tool" ? "toolResult" : role, content: [{ type: "text", text }] },
    }));
    const files = { [file]: jsonLines([{ type: "session", id: event.sessionId, cwd: event.cwd }, ...records]) };
    const session = { transcript_path: join(event.home, file), leaf_id: records.at(-1)?.id ?? null };
    const payload = { ...commonPayload(event), hook_event_name: undefined, ...session };
    if (!event.tool) return { payload, files };
    const [name, input] = spell(event.tool);
    const { output } = event.fields;
    const response = output === undefined ? undefined : [{ type: "text", text: output }];
    const call = { tool_name: name, tool_input: { ...input, ...event.tool.input }, tool_response: response };
    return { payload: { ...payload, ...call }, names: [name], files };
  },
  matches: testsAs,

  startHook: (handler, installation, _event, user) =>
    startInProcessHook(handler, installation, { ...user, ...settingsAsVariables(installation) }),
  read(event, ended, handler) {
    const failure = endedBadly(ended);
    return failure ? failed(event, failure, handler.onFailure === "block") : { ...parseObject(ended.stdout) };
  },
  callMeta: (_installation, { sessionId }) => ({ sessionId }),
  startServer: ({ args = [] }, installation, user) => ({
    command: process.execPath,
    args: args.map((word) => expand(word, { PLUGIN_ROOT: installation.root })),
    cwd: installation.project,
    env: { ...user, ...settingsAsVariables(installation) },
  }),
};
