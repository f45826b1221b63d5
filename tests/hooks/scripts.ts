import { part } from "../support/project";

/** A script as people write them for Claude Code. It notes what it was given, and answers as `answer.json` tells it. */
export const SCRIPT = `const fs = require("fs");
const payload = JSON.parse(fs.readFileSync(0, "utf8"));
const project = process.env.CLAUDE_PROJECT_DIR;
const transcript = fs.existsSync(payload.transcript_path) ? fs.readFileSync(payload.transcript_path, "utf8") : "";
const env = Object.fromEntries(Object.entries(process.env).filter(([name]) => /PLUGIN_ROOT|COPILOT_CLI$|CLAUDECODE/.test(name)));
fs.appendFileSync(project + "/seen.jsonl", JSON.stringify({ hook: process.argv[2], payload, transcript, env }) + "\\n");
const answers = fs.existsSync(project + "/answer.json") ? JSON.parse(fs.readFileSync(project + "/answer.json", "utf8")) : {};
const text = JSON.stringify([payload.hook_event_name, payload.tool_input, payload.stop_hook_active]);
const { out = "", err = "", code = 0, linger } = Object.entries(answers).find(([when]) => text.includes(when))?.[1] ?? {};
if (linger) require("child_process").spawn(process.execPath, ["-e", "setTimeout(() => {}, 20000)"], { stdio: "inherit" }).unref();
process.stdout.write(typeof out === "string" ? out : JSON.stringify(out));
process.stderr.write(err);
process.exitCode = code;`;

export function scriptHook(name: string, event: string, more = "") {
  const command = JSON.stringify(`node "\${PLUGIN_ROOT}/scripts/hook.cjs" ${name}`);
  return { [`hooks/${name}.ts`]: part("Hook", `event: "${event}", speaks: "claude", command: ${command}, ${more}`) };
}

export const specific = (hookEventName: string, fields: object) => ({
  hookSpecificOutput: { hookEventName, ...fields },
});

export const seenIn = (text = "") =>
  text
    .split("\n")
    .filter(Boolean)
    .map((line) => JSON.parse(line));
