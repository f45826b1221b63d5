import fs from "node:fs";
import path from "node:path";
import { CONFIG_FILES } from "./paths";

function isWorkspaceRoot(folder: string): boolean {
  if ([...CONFIG_FILES, "pnpm-workspace.yaml"].some((name) => fs.existsSync(path.join(folder, name)))) return true;
  const manifest = path.join(folder, "package.json");
  return fs.existsSync(manifest) && /"workspaces"\s*:/.test(fs.readFileSync(manifest, "utf8"));
}

/** The folder within which a plugin's symbolic links may point: its workspace's root, or else its own. */
export function findWorkspaceRoot(pluginDir: string): string {
  for (let folder = pluginDir; !fs.existsSync(path.join(folder, ".git")) && path.dirname(folder) !== folder; ) {
    folder = path.dirname(folder);
    if (isWorkspaceRoot(folder)) return folder;
  }
  return pluginDir;
}
