import { posix } from "node:path";
import type { BoxFile } from "@hostpack/core";
import type { View } from "./subject";

const CODE_FILE = /\.(?:[cm]?[jt]s|py|rb|pl|php|lua|(?:ba|z)?sh|ps1|bat|cmd|exe|jar|wasm|node)$/i;
const PROSE_FILE = /\.(?:md|txt|json|ya?ml|html|png|jpe?g|svg)$/i;

export interface Script {
  kind: "bin" | "script";
  name: string;
  /** In the box. */
  path: string;
}

export function isCode({ path, data, executable }: BoxFile): boolean {
  const hasShebang = data[0] === 0x23 && data[1] === 0x21;
  return hasShebang || CODE_FILE.test(path) || (executable && !PROSE_FILE.test(path));
}

/** What the model may run through its shell: bins, a skill's `scripts/`, and any file of code that a part's text names. */
export function scriptsOf({ plugin, tree }: View): Script[] {
  const parts = [...plugin.skills, ...plugin.commands, ...plugin.agents];
  const mentioned = new Set(
    parts.flatMap(({ body }) => body.match(/[\w.-]+/g) ?? []).map((word) => word.replace(/\.$/, "")),
  );
  return tree.source.files.flatMap((file): Script[] => {
    const { path } = file;
    const name = posix.basename(path);
    if (posix.dirname(path) === "bin") {
      const isOnPath = plugin.bins.some((bin) => bin.file === path);
      return isOnPath || file.source || mentioned.has(name) ? [{ kind: "bin", name, path }] : [];
    }
    if (!isCode(file) || isModuleOfLauncher(file, tree.file(path.replace(/\.mjs$/, ".cjs")))) return [];
    const skill = plugin.skills.findLast(({ folder }) => path.startsWith(posix.join(folder, "scripts/")));
    if (skill)
      return [
        { kind: "script", name: `${skill.name}/${path.slice(posix.join(skill.folder, "scripts/").length)}`, path },
      ];
    const isNamed =
      mentioned.has(name) &&
      parts.some(
        ({ body, file: from }) => body.includes(path) || body.includes(posix.relative(`/${from}/..`, `/${path}`)),
      );
    return isNamed ? [{ kind: "script", name: path, path }] : [];
  });
}

/** A script with top-level await is built as two files. */
function isModuleOfLauncher(file: BoxFile, launcher: BoxFile | undefined): boolean {
  return launcher !== file && launcher?.source !== undefined && launcher.source === file.source;
}
