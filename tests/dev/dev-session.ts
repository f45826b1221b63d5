import { spawn } from "node:child_process";
import { once } from "node:events";
import { createInterface } from "node:readline";
import { onTestFinished } from "vitest";
import type { DevBuild } from "../../packages/hostpack/src/dev/dev";
import { CLI } from "../support/project";

/** Starts `hostpack dev --json`. Every line of its output must be a build. */
export function startDev(dir: string, args: string[] = [], env?: NodeJS.ProcessEnv) {
  const child = spawn(process.execPath, [CLI, "dev", "--json", ...args], { cwd: dir, env, stdio: "pipe" });
  const closed = once(child, "close");
  const lines = createInterface({ input: child.stdout })[Symbol.asyncIterator]();
  const builds: DevBuild[] = [];
  let stderr = "";
  child.stderr.on("data", (text) => (stderr += text));
  onTestFinished(() => void child.kill("SIGKILL"));

  /** The next build for which `wanted` holds. A busy machine may split one edit over two builds. */
  async function next(wanted: (build: DevBuild) => unknown = () => true): Promise<DevBuild> {
    for (;;) {
      const timer = setTimeout(() => child.kill("SIGKILL"), 60_000);
      const { value, done } = await lines.next();
      clearTimeout(timer);
      if (done) throw new Error(`No such build came. ${stderr}\nThe last was ${JSON.stringify(builds.at(-1))}`);
      const build: DevBuild = JSON.parse(value);
      builds.push(build);
      if (wanted(build)) return build;
    }
  }

  async function stop() {
    child.kill("SIGINT");
    const [code] = await closed;
    return { code, stderr };
  }

  return { next, stop, builds };
}
