import { spawnSync } from "node:child_process";
import { fileURLToPath } from "node:url";
import type { HostName } from "@hostpack/core";
import { PluginTestError } from "@hostpack/testing";
import { sourceFolder } from "@hostpack/testing/source";

/**
 * The hosts whose boxes the plugin builds. `dir` defaults to the nearest folder with `hostpack.config.ts` above the
 * test. For a marketplace, name one `plugin`, or get the hosts of all.
 * @example describe.each(pluginHosts())("in %s", async (host) => { const plugin = await testPlugin(host); });
 */
export function pluginHosts({ dir, plugin = "" }: { dir?: string | URL; plugin?: string } = {}): HostName[] {
  // Test runners need the list synchronously, but loading a config is asynchronous. So we wait for a child process to
  // do it.
  const script = fileURLToPath(new URL("./plugin-hosts.js", import.meta.url));
  const { status, stdout, stderr } = spawnSync(process.execPath, [script, sourceFolder(dir), plugin], {
    encoding: "utf8",
  });
  if (status !== 0) throw new PluginTestError(stderr.trim());
  return JSON.parse(stdout.slice(stdout.lastIndexOf("[")));
}
