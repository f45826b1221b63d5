import path from "node:path";
import {
  type Diagnostic,
  REFERENCE_KINDS,
  type Reference,
  type ReferenceKind,
  reference,
  resourceKey,
} from "@hostpack/core";
import type { OnLoadResult, PartialMessage } from "esbuild";
import type { Reads } from "../load/build-memory";
import type { PartSource } from "../parts/part-kind";
import { toPosix } from "../source/paths";
import { type FilesBeside, filesBeside, heavyImport, newerNodeModules } from "./hazards";
import { isAuthorFile, type LineRow, toLineTable } from "./line-table";
import { type LongText, longestText } from "./long-text";
import { nativeAddonError, packageNameOf } from "./messages";
import { type LicensedPackage, packagesOf } from "./packages";
import { partImports, referencesOfInput } from "./part-imports";
import { COMMONJS_GLOBALS, filesOf, runBundler, SHELL_INPUT, TopLevelAwait } from "./run-bundler";
import type { Bundle } from "./shared-run";
import { withShakableZod } from "./source-edits";

/** The author's code for one hook, bin or script, or for a set of tools. It is the same for every host. */
export interface Program {
  code: string;
  /** `"esm"` only for top-level await. */
  format: "cjs" | "esm";
  lines: LineRow[];
  /** The parts that it names when it runs. */
  references: Reference[];
  packages: LicensedPackage[];
  /** The files of the author and of libraries that its code comes from. */
  sources: string[];
  /** It holds `hostpack/shell`, whose parser must ship with it. */
  parsesShell: boolean;
  startsProcesses: boolean;
  /** Its default export is a record of hooks. */
  isRecord: boolean;
  /** It imports a module of Node's that can write to a file descriptor. */
  reachesFiles: boolean;
  filesBeside: FilesBeside[];
  /** The warning for a hook that one import makes many times larger. */
  heavyImport?: Diagnostic;
  /** For a hook, whose context a host may cut. */
  longestText?: LongText;
}

type Served = { kind: string; name: string; file: string };

/** A source file, the text of a generated entry, or the code of an object to export as `tools`. */
export type ProgramEntry = { file: string; isHook?: boolean } | { contents: string } | { tools: string };
type BundlerEntry = Exclude<ProgramEntry, { tools: string }>;

/** esbuild's helpers for exports would be 5% of a hook's size, so in CommonJS the entry assigns its one export directly. */
function inFormat(entry: ProgramEntry, format: Program["format"]): BundlerEntry {
  if ("tools" in entry)
    return { contents: `${format === "cjs" ? "exports." : "export const "}tools = ${entry.tools};` };
  if (format === "esm" || !("file" in entry && entry.isHook)) return entry;
  return { contents: `import * as hook from ${JSON.stringify(`./${entry.file}`)}; __exports.default = hook.default;` };
}

const LITERAL_REFERENCE = new RegExp(
  `\\bref\\.(${REFERENCE_KINDS.join("|")})\\(\\s*["'\`]([^"'\`$]+)["'\`]\\s*\\)`,
  "g",
);
/** Packages whose one job is to find a native addon when the code runs. */
const ADDON_LOADERS = [
  "bindings",
  "node-gyp-build",
  "node-gyp-build-optional-packages",
  "@mapbox/node-pre-gyp",
  "node-pre-gyp",
];
export const HARMLESS_MODULE = /^(node:)?(path(\/\w+)?|url|util|os|crypto|buffer|events|assert)$/;
const FILE_URL =
  'export const __fileUrl = /* @__PURE__ */ (() => require("node:url").pathToFileURL(__filename).href)();';

function besideTheSource(source: string, file: string): PartialMessage[] {
  const use = /new URL\(\s*["'`][^"'`:]*\.\w+["'`]\s*,\s*import\.meta\.url/.exec(source);
  if (!use) return [];
  const text =
    "After bundling, import.meta.url points to the bundle, so a file beside this source file will not be found";
  const detail = "Import the file with ?raw, or put it in public/ and read it from context.pluginRoot";
  return [{ text, detail, location: { file, line: source.slice(0, use.index).split("\n").length } }];
}

function addonErrors({ metafile }: Bundle): Diagnostic[] {
  return Object.entries(metafile.inputs).flatMap(([file, { imports }]) => {
    const owner = packageNameOf(file);
    const loadsAddon = imports.some(({ path: imported }) => ADDON_LOADERS.includes(packageNameOf(imported) ?? ""));
    if (!loadsAddon || ADDON_LOADERS.includes(owner ?? "")) return [];
    return [nativeAddonError(owner ? `The package ${owner}` : file, file)];
  });
}

/** Bundles one plugin's programs. */
export class ProgramBundler {
  readonly diagnostics: Diagnostic[] = [];
  /** The real paths of the files that the programs were made from. */
  readonly files = new Set<string>();
  private readonly literalReferences = new Map<string, Reference[]>();
  private readonly libraries: string[];
  /** The files that export records. */
  private readonly records: Set<string | undefined>;

  constructor(
    private readonly dir: string,
    private readonly parts: readonly PartSource[],
    private readonly reads?: Reads,
  ) {
    this.libraries = [...new Set(parts.flatMap(({ library }) => library ?? []))];
    this.records = new Set(parts.filter(({ inRecord }) => inRecord).map(({ code }) => code));
  }

  /** One program for each entry, in order; `undefined` where it could not be bundled. */
  async bundle(entries: readonly ProgramEntry[], format: Program["format"] = "cjs"): Promise<(Program | undefined)[]> {
    if (!entries.length) return [];
    try {
      const bundle = await this.run(
        entries.map((entry) => inFormat(entry, format)),
        format,
      );
      if (bundle) this.diagnostics.push(...addonErrors(bundle));
      for (const file of bundle ? filesOf(this.dir, bundle) : []) this.files.add(file);
      return entries.map((entry, index) => bundle && this.programOf(bundle, `${index}.out`, entry, format));
    } catch (thrown) {
      if (!(thrown instanceof TopLevelAwait)) throw thrown;
      if (entries.length === 1) return this.bundle(entries, "esm");
      return (await Promise.all(entries.map((entry) => this.bundle([entry])))).flat();
    }
  }

  /** Tools and resources as one program with a loader for each, so that a call evaluates only its own part. */
  async bundleTools(tools: readonly Served[]): Promise<Program | undefined> {
    return (await this.bundle([{ tools: this.loadersOf(tools) }]))[0];
  }

  /** Code for an object that has, under each part's name, a function that gives a module with that part. */
  loadersOf(parts: readonly Served[]): string {
    const loaders = parts.map(({ kind, name, file }) => {
      const key = JSON.stringify(name);
      const member = this.records.has(file) ? `.then((all) => ({ default: all.default[${key}] }))` : "";
      return `${kind === "resource" ? JSON.stringify(resourceKey(name)) : key}: () => import(${JSON.stringify(`./${file}`)})${member}`;
    });
    return `{ ${loaders.join(", ")} }`;
  }

  private edit(source: string, absolute: string): OnLoadResult {
    const file = toPosix(path.relative(this.dir, absolute));
    const named = [...source.matchAll(LITERAL_REFERENCE)].map(([, to, name = ""]) =>
      reference(to as ReferenceKind, name),
    );
    this.literalReferences.set(file, named);
    // The source's shebang is dropped, because the build writes its own.
    return { contents: withShakableZod(source).replace(/^#!/, "//"), warnings: besideTheSource(source, file) };
  }

  private run(entries: readonly BundlerEntry[], format: Program["format"]): Promise<Bundle | undefined> {
    const generated = entries.flatMap((entry, index) =>
      "contents" in entry ? [[`entry-${index}`, entry.contents]] : [],
    );
    const meta = {
      "import.meta.url": "__fileUrl",
      "import.meta.filename": "__filename",
      "import.meta.dirname": "__dirname",
    };
    const byFormat =
      format === "cjs"
        ? { define: meta, inject: ["hostpack:file-url"] }
        : {
            banner: { js: COMMONJS_GLOBALS },
            define: { "import.meta.filename": "__filename", "import.meta.dirname": "__dirname" },
          };
    const entryPoints = entries.map((entry, index) => ({
      in: "file" in entry ? `./${entry.file}` : `hostpack:entry-${index}`,
      out: String(index),
    }));
    return runBundler(
      {
        dir: this.dir,
        reads: this.reads,
        libraries: this.libraries,
        authoring: "authoring-in-box",
        virtual: { ...Object.fromEntries(generated), "file-url": FILE_URL },
        edit: (source, file) => this.edit(source, file),
        options: {
          ...byFormat,
          entryPoints,
          format,
          minify: true,
          plugins: [partImports(this.dir, this.parts, this.libraries)],
        },
      },
      this.diagnostics,
    );
  }

  private programOf(
    { outputFiles, metafile }: Bundle,
    name: string,
    entry: ProgramEntry,
    format: Program["format"],
  ): Program {
    const text = (file: string): string =>
      outputFiles.find((output) => path.basename(output.path) === file)?.text ?? "";
    const { inputs = {}, imports = [] } = metafile.outputs[name] ?? {};
    const used = Object.keys(inputs).filter((input) => inputs[input]?.bytesInOutput);
    const sizes = new Map(used.map((input) => [input, inputs[input]?.bytesInOutput ?? 0]));
    const bundled = { dir: this.dir, inputs: metafile.inputs, sizes };
    const code = text(name);
    this.diagnostics.push(...newerNodeModules(bundled));
    return {
      code,
      filesBeside: filesBeside(bundled, code),
      ...("file" in entry &&
        entry.isHook && { heavyImport: heavyImport(bundled, entry.file), longestText: longestText(this.dir, sizes) }),
      format,
      // Where a package lies depends on the package manager, and the box must not.
      lines: toLineTable(text(`${name}.map`), this.libraries).map(([line, column, place]) =>
        place ? [line, column, place.replace(/^.*node_modules\//, "")] : [line, column],
      ),
      references: used.flatMap((input) => referencesOfInput(input) ?? this.literalReferences.get(input) ?? []),
      packages: packagesOf(this.dir, used),
      sources: Object.keys(inputs)
        .map((input) => input.replace(/^text:/, "").replace(/ with \{.*\}$/, ""))
        .filter((file) => isAuthorFile(file, this.libraries)),
      isRecord: "file" in entry && this.records.has(entry.file),
      parsesShell: used.includes(SHELL_INPUT),
      reachesFiles: imports.some(({ path: imported }) => !HARMLESS_MODULE.test(imported)),
      // `node:module` counts too, because it can load `child_process` by a computed name.
      startsProcesses: imports.some(({ path: imported }) => /^(node:)?(child_process|cluster|module)$/.test(imported)),
    };
  }
}
