import type { HostName } from "@hostpack/core";
import { buildForTest, findSourceFolder } from "../plugin/build";
import { requireBinary } from "./binaries";
import { drivenHost } from "./driven-host";
import { openSandbox } from "./sandbox";
import { checkScript } from "./script";
import type { HostRun, InstallOptions, SessionOptions } from "./types";

/**
 * A host, a plugin and a script.
 * @example const options: RunInHostOptions = { host: "codex", box: "agent-plugins", steps: [] };
 */
export interface RunInHostOptions extends Omit<InstallOptions, "dist">, SessionOptions {
  host: HostName;
  /** The plugin's source, which is built afresh. Default: the nearest folder with `hostpack.config.ts` above the test. */
  dir?: string | URL;
  /** A marketplace folder to install as it is, in place of a fresh build. */
  dist?: string;
  /** Other plugins to install first: a marketplace folder each, or the options to install it with. */
  alongside?: readonly (string | InstallOptions)[];
}

/**
 * Builds the plugin, installs it in a real host, plays a script as that host's model, and returns what happened.
 * It waits for background hooks. It needs no account, and leaves nothing behind. It throws when the plugin did not load or a step did not run.
 * @example
 * const run = await runInHost({
 *   host: "claude",
 *   steps: [step.skill("hello"), step.tool("stamp"), step.write(".env", "KEY=1", { expect: "denied" })],
 * });
 * assert.match(run.steps[1].text, /lab ok/);
 * assert.equal(run.files[".env"], undefined);
 */
export async function runInHost(options: RunInHostOptions): Promise<HostRun> {
  const source = findSourceFolder(options.dir);
  await checkScript(options, source);
  const host = await drivenHost(options.host, source);
  requireBinary(host);
  const dist = options.dist ?? (await buildForTest(source));
  const sandbox = await openSandbox(host, options.env ?? {}, true);
  try {
    for (const other of options.alongside ?? []) {
      await sandbox.install({ box: options.box, ...(typeof other === "string" ? { dist: other } : other) });
    }
    const { plugin } = await sandbox.install({ ...options, dist });
    return await sandbox.run({ ...options, plugin });
  } finally {
    await sandbox.dispose();
  }
}
