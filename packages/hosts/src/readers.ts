import { BOX_NAMES, type BoxName, HOST_NAMES, type HostName } from "@hostpack/core";
import { claimsStandard, STANDARD_MANIFEST } from "./agent-plugins/read";
import { CLAUDE_DEFAULTS, CLAUDE_MANIFEST, claudeReader } from "./claude/read";
import { CODEX_MANIFEST, codexReader } from "./codex/read";
import { copilotReader } from "./copilot/read";
import type { FoundPlugin, PluginFiles } from "./found/model";
import type { HostReader } from "./found/plugin";
import { FileTree } from "./found/tree";

export const READERS: Record<HostName, HostReader> = {
  claude: claudeReader,
  codex: codexReader,
  copilot: copilotReader,
};

export const MANIFESTS: Record<BoxName, string> = {
  claude: CLAUDE_MANIFEST,
  codex: CODEX_MANIFEST,
  "agent-plugins": STANDARD_MANIFEST,
};

/** What shows a folder with no manifest to be a plugin. */
export const PART_PLACES: readonly string[] = [...Object.values(CLAUDE_DEFAULTS), "SKILL.md"];

/** The layouts that a folder was made in. With parts and no manifest, that is Claude Code's, which needs none. */
export function layoutsOf(files: PluginFiles): BoxName[] {
  const tree = new FileTree(files);
  const layouts = BOX_NAMES.filter((layout) => tree.file(MANIFESTS[layout]));
  // Beside another manifest, a root plugin.json that does not name the standard is some other tool's.
  if (layouts.length > 1 && !claimsStandard(tree))
    return layouts.filter((layout) => MANIFESTS[layout] !== STANDARD_MANIFEST);
  if (layouts.length > 0) return layouts;
  const hasParts = PART_PLACES.some((path) => tree.has(path));
  return hasParts || files.entry ? ["claude"] : [];
}

/** What one host loads from these files, in whichever layout it picks; undefined when it takes them for no plugin. */
export function readPlugin(files: PluginFiles, host: HostName): FoundPlugin | undefined {
  return READERS[host].read(files);
}

/**
 * One reading for each host that the files were made for. A host that merely puts up with a layout, as Codex does
 * with Claude Code's, is left out: ask `readPlugin` for it.
 */
export function readLayouts(files: PluginFiles, layouts: readonly BoxName[] = layoutsOf(files)): FoundPlugin[] {
  return HOST_NAMES.flatMap((host) => {
    const wanted = layouts.filter((layout) => READERS[host].layouts.includes(layout));
    const plugin = wanted.length > 0 ? readPlugin(files, host) : undefined;
    return plugin && wanted.includes(plugin.layout) ? [plugin] : [];
  });
}
