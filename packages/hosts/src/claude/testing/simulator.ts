import { join } from "node:path";
import type { Environment, JsonObject } from "@hostpack/core";
import { asText } from "@hostpack/host-kit/read";
import type { HostSimulator, Installation } from "@hostpack/host-kit/testing";
import { commonPayload, expand, jsonLines, matcherSubject } from "@hostpack/host-kit/testing";
import { matches, namesOf, read, recordOf, spell } from "../dialect";
import { CLAUDE_SETTINGS } from "../settings-source";
import { filterSample, ownSamples } from "./samples";

function variables({ root, data, project }: Installation): Environment {
  return { CLAUDE_PLUGIN_ROOT: root, CLAUDE_PLUGIN_DATA: data, CLAUDE_PROJECT_DIR: project };
}

/** Claude Code 2.1.358. */
export const claudeSimulator: HostSimulator = {
  boxes: { claude: { hooksFile: "hooks/hooks.json", mcpFile: ".mcp.json" } },
  clientName: "claude-code",
  folders: ({ name, version }) => ({
    root: `.claude/plugins/cache/test/${name}/${version}`,
    data: `.claude/plugins/data/${name}-test`,
  }),
  matches,
  read,
  ownSamples,
  filterSample,

  deliver(neutral) {
    const { event, tool, fields } = neutral;
    const file = `.claude/projects/project/${encodeURIComponent(neutral.sessionId)}.jsonl`;
    const files = { [file]: jsonLines(neutral.transcript.map(recordOf)) };
    const payload = {
      ...commonPayload(neutral),
      transcript_path: join(neutral.home, file),
      permission_mode: "default",
    };
    const [first] = Object.values(fields);
    if (event in ownSamples && typeof first === "string") return { payload, files, names: [first] };
    if (!tool) return { payload, files, names: matcherSubject(neutral) };
    const [name, input, response] = spell(tool, String(fields.output));
    const call = { tool_name: name, tool_input: { ...input, ...tool.input }, tool_use_id: "toolu_0001" };
    return {
      payload: { ...payload, ...call, tool_response: event === "PostToolUse" ? response : undefined },
      files,
      names: namesOf(name),
    };
  },

  startHook({ command = "", args }, installation, { event, cwd, home }, user) {
    const own = variables(installation);
    const options = Object.entries(installation.settings).map(([key, value]) => [
      CLAUDE_SETTINGS.prefix + key.toUpperCase(),
      value,
    ]);
    const exports = event === "SessionStart" && { CLAUDE_ENV_FILE: join(home, ".claude", "session-env.sh") };
    const env = { ...user, ...own, ...Object.fromEntries(options), ...exports, CLAUDECODE: "1" };
    // PowerShell would take a placeholder for a variable of its own.
    const line = process.platform === "win32" ? expand(command, own) : command;
    return { command: line, args: args?.map((arg) => expand(arg, own)), cwd, env };
  },

  toolInput({ input }, payload) {
    const fill = (_key: string, value: unknown): unknown =>
      asText(value)?.replace(
        /\$\{(\w+)\}/g,
        (_all, field) => asText(payload[field]) ?? JSON.stringify(payload[field]) ?? "",
      ) ?? value;
    return JSON.parse(JSON.stringify(input), fill) as JsonObject;
  },

  startServer({ command, args = [], env = {} }, installation, user) {
    const own = variables(installation);
    const configured = Object.entries(installation.plugin.settings).map(([key, setting]) => [
      `user_config.${key}`,
      installation.settings[key] ?? String(setting.default ?? ""),
    ]);
    const values = { ...user, ...own, ...Object.fromEntries(configured) };
    const given = Object.entries(env).map(([key, value]) => [key, expand(value, values)]);
    return {
      command,
      args: args.map((arg) => expand(arg, values)),
      cwd: installation.project,
      env: { ...user, ...own, ...Object.fromEntries(given) },
    };
  },
};
