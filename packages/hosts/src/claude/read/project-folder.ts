import { type BoxFile, type Diagnostic, DiagnosticError, type Json, note, warning } from "@hostpack/core";
import { asObject, FileTree, type ProjectLayout } from "@hostpack/host-kit/read";
import { decodeText, writeJson } from "@hostpack/text";
import { CLAUDE_DEFAULTS } from "./plugin";

const FOLDER = ".claude";
const SETTINGS = "settings.json";
const ROOT = "${CLAUDE_PLUGIN_ROOT}";

/** The ways in which a command or a text starts a path at the project's or the user's own folder. */
const START = String.raw`\$CLAUDE_PROJECT_DIR|\$\{CLAUDE_PROJECT_DIR(?::-[^}]*)?\}|\$\(git rev-parse --show-toplevel\)|\$HOME|\$\{HOME\}|~|\.`;
const OWN_PATH = new RegExp(String.raw`(?<![\w./~$-])(?:(${START})("?)/)?\.claude/([\w@.+/-]*\w)`, "g");
const PROJECT_PATH = /\$\{?CLAUDE_PROJECT_DIR\}?"?\/([\w@.+/-]*\w)/g;

/** Paths to the folder's own files, which now lie in the plugin. In a shell line the variable needs quotes. */
function fromRoot(text: string, tree: FileTree, isShellLine: boolean): string {
  return text.replace(OWN_PATH, (whole, _start, quote = "", path: string, at: number) => {
    if (path === SETTINGS || !tree.file(path)) return whole;
    const isOpen = (mark: string): boolean => text.slice(0, at).split(mark).length % 2 === 0;
    if (!isShellLine || isOpen('"')) return `${ROOT}${quote}/${path}`;
    return isOpen("'") ? `'"${ROOT}"'/${path}` : `"${ROOT}/${path}"`;
  });
}

function withRoot(value: Json | undefined, tree: FileTree, isHook: boolean): Json | undefined {
  if (typeof value === "string") return fromRoot(value, tree, false);
  if (Array.isArray(value)) return value.map((each) => withRoot(each, tree, isHook) as Json);
  const object = asObject(value);
  if (!object) return value;
  const members = Object.entries(object).map(([key, inner]) =>
    isHook && key === "command" && typeof inner === "string" && !object.args
      ? [key, fromRoot(inner, tree, true)]
      : [key, withRoot(inner, tree, isHook)],
  );
  return Object.fromEntries(members);
}

function textFile(path: string, text: string): BoxFile {
  return { path, data: Buffer.from(text), executable: false };
}

/** Only a part's own text has its variables filled in. Any other file that names an old path is reported. */
function movedFile(file: BoxFile, tree: FileTree, diagnostics: Diagnostic[]): BoxFile {
  const isPart = /^(?:skills\/.*\/SKILL|(?:agents|commands)\/.*)\.md$/.test(file.path) && tree.markdown(file.path);
  const text = isPart ? decodeText(file.data, file.path) : Buffer.from(file.data).toString();
  const moved = fromRoot(text, tree, false);
  if (moved === text) return file;
  if (isPart) return textFile(file.path, moved);
  const message = `${FOLDER}/${file.path} names a file in ${FOLDER}/, which is now in the plugin and not in the project.`;
  diagnostics.push(warning("import-moved", message, "Make it find that file from its own folder."));
  return file;
}

function asPlugin(files: readonly BoxFile[], diagnostics: Diagnostic[]): BoxFile[] {
  const tree = new FileTree({ name: "", files });
  const [settings = {}, servers] = [SETTINGS, CLAUDE_DEFAULTS.mcpServers].map((path) =>
    asObject(tree.json(path)?.value),
  );
  const unreadable = tree.problems.filter(({ file }) => file === SETTINGS);
  if (unreadable.length) throw new DiagnosticError(...unreadable);
  const { hooks, $schema: _, ...others } = settings;
  if (Object.keys(others).length) {
    const message = `A plugin cannot have these keys of ${FOLDER}/${SETTINGS}: ${Object.keys(others).join(", ")}.`;
    diagnostics.push(warning("import-left-out", message, "Keep them in the project's settings."));
  }
  const converted = [
    ...(hooks ? [textFile(CLAUDE_DEFAULTS.hooks, writeJson({ hooks: withRoot(hooks, tree, true) }))] : []),
    ...(servers ? [textFile(CLAUDE_DEFAULTS.mcpServers, writeJson(withRoot(servers, tree, false)))] : []),
  ];
  const outside = converted.flatMap(({ data }) => [...`${data}`.replaceAll('\\"', '"').matchAll(PROJECT_PATH)]);
  if (outside.length) {
    const message = `Hooks or servers name files of the project, which the plugin lacks: ${[...new Set(outside.map(([, path]) => path))].join(", ")}.`;
    const fix = "To run them in any project, copy them to public/ and name them from ${PLUGIN_ROOT}.";
    diagnostics.push(warning("import-left-out", message, fix));
  }
  if (hooks) {
    const message = `The hooks in ${FOLDER}/${SETTINGS} are now the plugin's too, so in that project they would run twice.`;
    diagnostics.push(note("import-adapted", message, "Remove them from the settings when you install the plugin."));
  }
  // The host reads no hooks file in this folder, and would read it in a plugin.
  if (tree.file(CLAUDE_DEFAULTS.hooks)) {
    const message = `${FOLDER}/${CLAUDE_DEFAULTS.hooks} was not copied, since a project's hooks are only those in its settings.`;
    diagnostics.push(
      warning("import-left-out", message, `If you want its hooks, move them to ${SETTINGS} and import again.`),
    );
  }
  const replaced = [SETTINGS, CLAUDE_DEFAULTS.hooks, ...converted.map(({ path }) => path)];
  const kept = files.filter(({ path }) => !replaced.includes(path));
  return [...kept.map((file) => movedFile(file, tree, diagnostics)), ...converted];
}

/** What Claude Code 2.1.358 loads from a project. */
export const PROJECT_LAYOUT: ProjectLayout = {
  folder: FOLDER,
  parts: ["skills", "agents", "commands", "hooks", "output-styles", "rules", SETTINGS],
  personal: /^(?:\..*|.*\.local\..*|.*\.jsonl|projects|worktrees|plugins|todos|shell-snapshots|file-history|debug)$/,
  beside: [CLAUDE_DEFAULTS.mcpServers],
  instructions: ["CLAUDE.md"],
  asPlugin,
};
