import type { BoxFile, Plugin, Skill } from "@hostpack/core";

// The shell commands that run a plugin's scripts and bins. Each names its interpreter, since a box has no exec bits.

const INTERPRETERS: readonly [extension: RegExp, program: string][] = [
  [/\.[cm]?js$/i, "node"],
  [/\.py$/i, "python3"],
  [/\.(sh|bash)$/i, "bash"],
  [/\.rb$/i, "ruby"],
  [/\.pl$/i, "perl"],
  [/\.php$/i, "php"],
  [/\.ps1$/i, "pwsh -File"],
];
/** The program's name and its flags. Its folder differs by machine, and is left to PATH. */
const SHEBANG = /^#![ \t]*(?:\S*\/env[ \t]+(?:-S[ \t]*)?)?(?:\S*\/)?(\w[\w .=+-]*?)[ \t]*\r?$/m;

function interpreterOf({ path, data }: BoxFile): string | undefined {
  const [firstLine = ""] = new TextDecoder().decode(data.subarray(0, 256)).split("\n");
  return SHEBANG.exec(firstLine)?.[1] ?? INTERPRETERS.find(([extension]) => extension.test(path))?.[1];
}

/** A file under `root` as one word of a command. `root` may be a variable, and `path` is taken as it is. */
export function quotedPath(root: string, path: string): string {
  return `"${root}/${path.replace(/["$`\\]/g, "\\$&")}"`;
}

export interface SkillScript {
  /** From the skill's folder. */
  path: string;
  /** Absent when nothing says what runs it. */
  interpreter?: string;
}

/** A skill's scripts by each name that `ref.script` takes: with and without the extension. */
export function scriptsOf(skill: Partial<Skill> | undefined): Map<string, SkillScript> {
  const copied = (skill?.files ?? [])
    .filter(({ path }) => path.startsWith("scripts/"))
    .map(
      (file) => [file.path.slice("scripts/".length), { path: file.path, interpreter: interpreterOf(file) }] as const,
    );
  const stems = copied
    .filter(([, { interpreter }]) => interpreter)
    .map(([name, script]) => [name.replace(/\.\w+$/, ""), script] as const);
  const bundled = Object.entries(skill?.scripts ?? {}).flatMap(([name, path]) =>
    [`${name}.ts`, name].map((each) => [each, { path, interpreter: "node" }] as const),
  );
  // Of two with one name, the later counts.
  return new Map<string, SkillScript>([...stems, ...copied, ...bundled]);
}

/** `root` is the way to the skill's folder. */
export function scriptCommand(skill: Partial<Skill> | undefined, name: string, root: string): string {
  const { interpreter = "", path = name } = scriptsOf(skill).get(name) ?? {};
  return `${interpreter} ${quotedPath(root, path)}`;
}

/** `root` is the way to the plugin's folder. A compiled program is run by its path alone. */
export function binCommand({ bins }: Plugin, name: string, root: string): string {
  const verbatim = bins.find((bin) => bin.name === name)?.verbatim;
  return [verbatim ? interpreterOf(verbatim) : "node", quotedPath(root, `bin/${name}`)].filter(Boolean).join(" ");
}
