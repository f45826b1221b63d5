import { appendFileSync } from "node:fs";
import { join } from "node:path";
import { defineHook } from "hostpack";

export default defineHook({
  event: "PostToolUse",
  tools: ["shell", "edit"],
  background: true,
  run({ tool, sessionId, agent }, { dataDir, projectDir }) {
    const time = new Date().toISOString();
    const what = tool.kind === "shell" ? { command: tool.command } : { edited: tool.paths };
    const line = JSON.stringify({ time, projectDir, sessionId, agent: agent?.type, ...what });
    // A command may hold a password, so only the user can read the log.
    appendFileSync(join(dataDir, `audit-${time.slice(0, 7)}.jsonl`), `${line}\n`, { mode: 0o600 });
  },
});
