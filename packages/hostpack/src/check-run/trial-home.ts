import { spawnSync } from "node:child_process";
import { once } from "node:events";
import { chmodSync, cpSync, mkdirSync, mkdtempSync, realpathSync, rmSync } from "node:fs";
import { type AddressInfo, createServer } from "node:net";
import { tmpdir } from "node:os";
import { join, posix } from "node:path";
import type { Subject } from "@hostpack/compiler/check";
import type { Reading } from "@hostpack/compiler/open";
import { type Environment, PART_KINDS, type Plugin } from "@hostpack/core";
import type { HostView, ReadingHost } from "@hostpack/host-kit/read";
import type { HostSimulator, Installation } from "@hostpack/host-kit/testing";
import { cleanUpOnExit, killGroup } from "@hostpack/programs";
import { killStrays, userEnvironment, writeFiles } from "@hostpack/testing/throwaway";
import { PROJECT_FILES } from "./samples";

/** A plugin as one host would install it from a clone, in a throwaway home. */
export interface TrialHome extends Installation {
  host: ReadingHost;
  /** With the others that install this layout. */
  hosts: ReadingHost[];
  view: HostView;
  simulator: HostSimulator;
  home: string;
  user: Environment;
  /** The process groups that hooks have left running. */
  groups: Set<number>;
  /** How often a program has tried to reach the network through the proxy, which refuses. */
  refusals(): number;
  /** Takes the throwaway folder's name out of a program's output, so that a finding is the same each time. */
  tidy(output: string): string;
  dispose(): void;
}

/** As much of a model as a simulator asks for, for a plugin that has no source. */
function standIn({ host, plugin }: Reading): Plugin {
  const safe = (text: string): string => text.replace(/[^\w-]/g, "-").slice(0, 64);
  const defaults = Object.entries(host.reader.checks.settingDefaults?.(plugin) ?? {});
  return {
    ...Object.fromEntries(PART_KINDS.map((kind) => [`${kind}s`, []])),
    name: safe(plugin.name),
    version: safe(plugin.version ?? "local"),
    server: { name: plugin.servers[0]?.name ?? plugin.name },
    mcpServers: {},
    settings: Object.fromEntries(defaults.map(([key, value]) => [key, { type: "string", default: value }])),
  } as Plugin;
}

function writeClone({ files: { files, unread = [] }, dir }: Subject, ignored: ReadonlySet<string>, root: string): void {
  const cloned = files.filter(({ path }) => !ignored.has(path));
  writeFiles(root, Object.fromEntries(cloned.map(({ path, data }) => [path, data])));
  for (const { path } of cloned.filter(({ executable }) => executable)) chmodSync(join(root, path), 0o755);
  for (const path of unread.filter((each) => !ignored.has(each) && posix.basename(each) !== ".git"))
    if (dir) cpSync(join(dir, path), join(root, path), { recursive: true, verbatimSymlinks: true });
}

export async function openTrialHome(
  subject: Subject,
  reading: Reading,
  simulator: HostSimulator,
  ignored: ReadonlySet<string>,
): Promise<TrialHome> {
  let refusals = 0;
  const proxy = createServer((socket) => {
    refusals++;
    socket
      .on("error", () => {})
      .resume()
      .end("HTTP/1.1 403 Forbidden\r\nConnection: close\r\n\r\n");
  });
  await once(proxy.listen(0, "127.0.0.1").unref(), "listening");
  const address = `http://127.0.0.1:${(proxy.address() as AddressInfo).port}`;
  const proxies = ["HTTP_PROXY", "HTTPS_PROXY", "ALL_PROXY"].flatMap((name) => [name, name.toLowerCase()]);

  const { host, plugin: view } = reading;
  const plugin = subject.built ?? standIn(reading);
  const scratch = realpathSync(mkdtempSync(join(tmpdir(), "hostpack-")));
  const [home, project, temp] = [join(scratch, "home"), join(scratch, "project"), join(scratch, "tmp")];
  const folders = simulator.folders(plugin, view.layout);
  const [root, data] = [join(home, folders.root), join(home, folders.data)];
  const groups = new Set<number>();
  function dispose(): void {
    cancelCleanUp();
    proxy.close();
    groups.forEach(killGroup);
    killStrays(home);
    rmSync(scratch, { recursive: true, force: true, maxRetries: 5 });
  }
  const cancelCleanUp = cleanUpOnExit(dispose);
  for (const folder of [root, data, temp]) mkdirSync(folder, { recursive: true });
  writeFiles(project, PROJECT_FILES);
  const user = {
    ...userEnvironment(home, temp),
    ...Object.fromEntries(proxies.map((name) => [name, address])),
    NO_PROXY: "127.0.0.1,localhost,::1",
  };
  // Most projects are repositories, and hooks count on it.
  const author = ["-c", "user.name=Sample", "-c", "user.email=sample@example.invalid"];
  for (const args of [
    ["init", "-b", "main"],
    ["add", "src"],
    [...author, "commit", "-m", "Sample"],
  ])
    spawnSync("git", args, { cwd: project, env: user });
  writeClone(subject, ignored, root);
  const installing = [...subject.readings, ...(subject.guests ?? [])].filter(
    (each) => each.plugin.layout === view.layout,
  );
  return {
    ...{ host, view, simulator, plugin, home, project, root, data, groups, dispose },
    hosts: installing.map((each) => each.host),
    box: view.layout,
    settings: {},
    user,
    refusals: () => refusals,
    tidy: (output) => output.replaceAll(`file://${root}`, root).replaceAll(root, ".").replaceAll(scratch, "…"),
  };
}
