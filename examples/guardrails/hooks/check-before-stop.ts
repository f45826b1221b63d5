import { spawnSync } from "node:child_process";
import { defineHook } from "hostpack";
import { haveFilesChanged } from "../lib/changes";
import { settings } from "../settings";

const LIMIT_SECONDS = 300;

export default defineHook({
  event: "Stop",
  timeout: LIMIT_SECONDS + 30,
  run({ sessionId, continued }, context) {
    const command = settings.checkCommand;
    // One more turn at most: an agent that cannot mend the fault must be able to say so.
    if (!command || continued || !haveFilesChanged(sessionId, context)) return;
    const { status, stdout, stderr, error } = spawnSync(command, {
      cwd: context.projectDir,
      shell: true,
      encoding: "utf8",
      timeout: LIMIT_SECONDS * 1000,
      maxBuffer: 64 * 1024 * 1024,
    });
    if (status === 0) return;
    const output = [stdout, stderr, error?.message].filter(Boolean).join("\n").trim().slice(-3000);
    return { keepGoing: `\`${command}\` fails. Mend it, or tell the user why you cannot.\n\n${output}` };
  },
});
