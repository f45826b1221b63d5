import fs from "node:fs";
import { builtinModules } from "node:module";
import path from "node:path";
import { type Diagnostic, note, someOf, warning } from "@hostpack/core";
import { lineAt } from "@hostpack/text";
import type { Metafile } from "esbuild";
import { packageNameOf } from "./messages";

// What bundles without a fault, and then fails or drags on a user's machine.

/** One program, as the bundler accounts for it. */
export interface Bundled {
  dir: string;
  inputs: Metafile["inputs"];
  /** The bytes that each input has in the program. */
  sizes: ReadonlyMap<string, number>;
}

/** The files that one module looks for in its own folder, which in a box is the bundle's. */
export interface FilesBeside {
  names: string[];
  diagnostic: Diagnostic;
}

/** Node gives each new module only a `node:` name, and of those Node 20 has these. */
const PREFIXED_IN_NODE_20 = ["test", "test/reporters", "sea"];
const OWN_FOLDER = /__dirname|__filename|import\.meta\.(url|dirname|filename)/;
const FILE_LITERAL = /["'`}]\/?([\w./@-]{1,200}\.[a-z]\w{0,7})["'`]/gi;
/** A hook that imports no package has a fraction of this. */
const HEAVY_BYTES = 50_000;

function sourceOf({ dir }: Bundled, input: string): string {
  const file = path.resolve(dir, input);
  return /\.[cm]?[jt]sx?$/.test(input) && fs.existsSync(file) ? fs.readFileSync(file, "utf8") : "";
}

function placeOf(bundled: Bundled, file: string, text: string): { file: string; line?: number } {
  const source = sourceOf(bundled, file);
  const offset = Math.max(...['"', "'"].map((quote) => source.indexOf(quote + text + quote)));
  return { file, line: offset < 0 ? undefined : lineAt(source, offset) };
}

function titleOf(input: string): string {
  const owner = packageNameOf(input);
  return owner ? `The package ${owner}` : input;
}

export function newerNodeModules(bundled: Bundled): Diagnostic[] {
  return [...bundled.sizes.keys()].flatMap((input) =>
    (bundled.inputs[input]?.imports ?? []).flatMap(({ path: imported, kind, external }) => {
      const name = external && /^node:(.+)/.exec(imported)?.[1];
      if (!name || builtinModules.includes(name) || PREFIXED_IN_NODE_20.includes(name)) return [];
      const message = `${titleOf(input)} imports ${imported}, which Node 20 lacks, and a box may be run with Node 20.`;
      const where = placeOf(bundled, input, imported);
      // Packages often load such a module only for a feature that needs it.
      return packageNameOf(input) && kind !== "import-statement"
        ? note("bundle-needs-newer-node", message, "Check that you do not use the feature that needs it.", where)
        : warning("bundle-needs-newer-node", message, "Use a package that is plain JavaScript instead.", where);
    }),
  );
}

export function filesBeside(bundled: Bundled, code: string): FilesBeside[] {
  if (!OWN_FOLDER.test(code)) return [];
  return [...bundled.sizes.keys()].flatMap((input) => {
    const source = sourceOf(bundled, input);
    if (!OWN_FOLDER.test(source)) return [];
    const literals = new Set([...source.matchAll(FILE_LITERAL)].map(([, literal = ""]) => literal));
    // An import's specifier is gone from the bundle, and so is what only dropped code names.
    const needed = [...literals]
      .filter((literal) => !literal.endsWith("package.json"))
      .map((literal) => ({ literal, file: findBeside(bundled, input, source, literal) ?? input }))
      .filter(({ literal, file }) => file !== input && code.includes(literal));
    if (!needed[0]) return [];
    const names = needed.map(({ file }) => path.posix.basename(file));
    const message = `${titleOf(input)} looks for ${someOf(
      needed.map(({ file }) => file),
      2,
    )} beside its own code, and a box holds only the bundle.`;
    const fix = `Copy ${someOf(names, 2)} to public/, and have the code read from context.pluginRoot. A package needs an option for that path, such as locateFile.`;
    return [
      { names, diagnostic: warning("bundle-needs-file", message, fix, placeOf(bundled, input, needed[0].literal)) },
    ];
  });
}

/** The literal may be the last of several arguments, as in `join(__dirname, "..", "data", "words.txt")`. */
function findBeside({ dir }: Bundled, input: string, source: string, literal: string): string | undefined {
  const start = source.indexOf(literal);
  const before = source.slice(Math.max(0, start - 200), start);
  const steps = /(?:["'][\w./-]+["']\s*,\s*)*["']$/.exec(before)?.[0].match(/[\w./-]+/g) ?? [];
  const file = path.posix.join(path.posix.dirname(input), ...steps, literal);
  return fs.existsSync(path.resolve(dir, file)) && fs.statSync(path.resolve(dir, file)).isFile() ? file : undefined;
}

function weightOf({ inputs, sizes }: Bundled, input: string): number {
  const reached = new Set([input]);
  for (const each of reached) for (const { path: imported } of inputs[each]?.imports ?? []) reached.add(imported);
  return [...reached].reduce((sum, each) => sum + (sizes.get(each) ?? 0), 0);
}

/** The author's import of a package that makes `hook` many times larger, with the way to it. */
export function heavyImport(bundled: Bundled, hook: string): Diagnostic | undefined {
  const own = new Set([hook]);
  for (const file of own) {
    for (const { path: imported, original = imported } of bundled.inputs[file]?.imports ?? []) {
      const bytes = packageNameOf(imported) ? weightOf(bundled, imported) : 0;
      if (!packageNameOf(imported)) own.add(imported);
      if (bytes < HEAVY_BYTES) continue;
      const message = `The import of "${original}" in ${file} adds ${Math.round(bytes / 1000)} kB to ${hook}, which is loaded anew for each event.`;
      const fix = "If the hook does not use it, move what the hook needs into a module without that import.";
      return warning("bundle-heavy", message, fix, placeOf(bundled, file, original));
    }
  }
  return undefined;
}
