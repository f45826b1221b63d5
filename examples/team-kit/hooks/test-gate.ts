import { relative } from "node:path";
import { defineHook } from "hostpack";
import { failureOf } from "../lib/run";
import { settings } from "../settings";
import { untested } from "../state";

const LIMIT_SECONDS = 300;
const FILES_NAMED = 10;

export default defineHook({
  event: "Stop",
  timeout: LIMIT_SECONDS + 30,
  async run({ continued }, { projectDir }) {
    const command = settings.testCommand;
    // One more turn at most: an agent that cannot mend the fault must be able to say so.
    if (!command || continued) return;
    const edited = await untested.get();
    if (!edited.length) return;
    const failure = failureOf(command, { cwd: projectDir, seconds: LIMIT_SECONDS });
    if (!failure) return void (await untested.update((paths) => paths.filter((path) => !edited.includes(path))));
    const files = edited.slice(-FILES_NAMED).map((path) => relative(projectDir, path));
    return {
      keepGoing: `\`${command}\` fails after the edits to ${files.join(", ")}. Mend it, or tell the user why you cannot.\n\n${failure}`,
    };
  },
});
