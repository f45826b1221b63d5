import fs from "node:fs";
import os from "node:os";
import path from "node:path";
import type { HostInstaller, ListedPlugin } from "@hostpack/host-kit";
import { readJson } from "@hostpack/text";
import { CURSOR_MANIFEST, LOCAL_PLUGINS, SOURCE_FILE } from "./layout";

/** All that SDK 1.5.3 passes on to a server. */
const SERVER_VARIABLES = ["HOME", "PATH", "SHELL", "TERM", "TMPDIR"];

const localFolder = (name = ""): string => path.join(os.homedir(), LOCAL_PLUGINS, name);

function listed(name: string): ListedPlugin {
  const folder = localFolder(name);
  const [manifest, mark] = [path.join(folder, CURSOR_MANIFEST), path.join(folder, SOURCE_FILE)];
  const source = fs.existsSync(mark) ? fs.readFileSync(mark, "utf8") : undefined;
  const plugin = { name, marketplace: "", enabled: true, folder, source };
  try {
    return {
      ...plugin,
      version: String(Object(readJson(fs.readFileSync(manifest), manifest)).version ?? ""),
      errors: [],
    };
  } catch {
    return { ...plugin, version: "", errors: [`${manifest} is missing or is not JSON`] };
  }
}

/** Cursor has no command that installs from a folder, and users report that it skips a link. So the box is copied. */
export const cursorInstaller: HostInstaller = {
  home: () => path.join(os.homedir(), ".cursor"),
  async readState() {
    const names = fs.existsSync(localFolder()) ? fs.readdirSync(localFolder()) : [];
    return { marketplaces: [], plugins: names.map(listed) };
  },
  install({ name, folder }, installed) {
    const target = localFolder(name);
    // Both are outside the folder that Cursor loads.
    const staging = localFolder(`../hostpack-staging/${name}`);
    const kept = localFolder(`../hostpack-replaced/${name}-${Date.now()}`);
    // A plugin that hostpack did not copy there may be somebody's only source.
    const keep = {
      does: `move ${target} to ${kept}`,
      run(): void {
        fs.mkdirSync(path.dirname(kept), { recursive: true });
        fs.renameSync(target, kept);
      },
    };
    const copy = {
      does: `copy ${folder} to ${target}`,
      run(): void {
        fs.rmSync(staging, { recursive: true, force: true });
        fs.cpSync(folder, staging, { recursive: true });
        fs.writeFileSync(path.join(staging, SOURCE_FILE), folder);
        fs.rmSync(target, { recursive: true, force: true });
        fs.mkdirSync(localFolder(), { recursive: true });
        fs.renameSync(staging, target);
      },
    };
    return installed && installed.source === undefined ? [keep, copy] : [copy];
  },
  uninstall: ({ name }) => [
    { does: `remove ${localFolder(name)}`, run: () => fs.rmSync(localFolder(name), { recursive: true, force: true }) },
  ],
  copies: true,
  reload: 'run "Developer: Reload Window" in the editor',
  serverLaunch: (_server, { root, project }) => ({
    cwd: project,
    env: Object.fromEntries(SERVER_VARIABLES.map((name) => [name, process.env[name]])),
    placeholders: { CURSOR_PLUGIN_ROOT: root, CLAUDE_PLUGIN_ROOT: root },
  }),
};
