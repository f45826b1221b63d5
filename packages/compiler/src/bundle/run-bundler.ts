import path from "node:path";
import { type Diagnostic, LIMITS } from "@hostpack/core";
import { decodeText } from "@hostpack/text";
import type { BuildFailure, BuildOptions, Loader, Message, OnLoadResult, Plugin } from "esbuild";
import { DEFAULT_HOSTS, SHIPPED_HOSTS } from "../hosts";
import type { Reads } from "../load/build-memory";
import { overLimit, readAdmitted } from "../source/gate";
import { toPosix } from "../source/paths";
import { fromBundlerError, fromBundlerWarning } from "./messages";
import { projectTsconfig } from "./project-tsconfig";
import { type Bundle, bundleAlone, bundleSharing, type Run } from "./shared-run";
import { shipped } from "./shipped";

const OPTIONAL_HOST = new RegExp(`^hostpack/(${SHIPPED_HOSTS.names.slice(DEFAULT_HOSTS.names.length).join("|")})$`);

/** Thrown in place of a module that could not be bundled, whose fault has been reported already. */
export const BROKEN_MODULE = "hostpack:broken";

/** What the bundler calls `hostpack/shell` among a program's inputs. */
export const SHELL_INPUT = "hostpack:shell";

/** CommonJS packages inside an ES module need these. */
export const COMMONJS_GLOBALS =
  'import{createRequire as __hostpackRequire}from"node:module";import{fileURLToPath as __hostpackPath}from"node:url";' +
  'const require=__hostpackRequire(import.meta.url);var __filename=__hostpackPath(import.meta.url),__dirname=require("node:path").dirname(__filename);';

export interface BundleJob {
  dir: string;
  /** What `import ... from "hostpack"` gives: always this CLI's own copy, whatever is installed. */
  authoring: "authoring-in-box" | "authoring-in-build";
  /** Modules that exist only here, imported as `hostpack:<name>`. */
  virtual: Record<string, string>;
  /** Changes an author's source file on its way in. */
  edit(source: string, file: string): OnLoadResult;
  options: BuildOptions & Pick<Run, "entryPoints">;
  /** Receives the files that the bundle is made from. */
  reads?: Reads;
  /** The folders of the libraries that the plugin uses. */
  libraries?: readonly string[];
}

export function loaderOf(file: string): Loader {
  return /\.[cm]?ts$/.test(file) ? "ts" : file.endsWith(".tsx") ? "tsx" : "js";
}

export function readSource(dir: string, file: string): string {
  return decodeText(readAdmitted(dir, file), toPosix(path.relative(dir, file)));
}

function sourcePlugin(
  { dir, authoring, virtual, edit, reads, libraries = [] }: BundleJob,
  broken: ReadonlySet<string>,
): Plugin {
  // The metafile leaves out what only a broken file imports.
  const read = (file: string): string => {
    reads?.files.add(file);
    return readSource(dir, file);
  };
  const escaped = (text: string): string => text.replace(/[.*+?^${}()|[\]\\]/g, "\\$&");
  // Each callback is a round trip to the bundler's process, so packages' JavaScript is kept out of the filter.
  const roots = [dir, ...libraries.map((folder) => path.resolve(dir, folder))];
  const ownScript = `^(?:${roots.map(escaped).join("|")})[\\\\/](?:(?:[^n]|n[^o]|no[^d]).*)\\.[cm]?js$`;
  return {
    name: "hostpack",
    setup(build) {
      build.onResolve({ filter: /^hostpack($|:)/ }, ({ path: name }) => ({
        path: name.slice(9) || "authoring",
        namespace: "hostpack",
      }));
      // Like the authoring API it is this CLI's own copy. A program that calls nothing of it holds none of it.
      build.onResolve({ filter: /^hostpack\/shell$/ }, () => ({
        path: "shell",
        namespace: "hostpack",
        sideEffects: false,
      }));
      // So is the descriptor of a built-in host, which must name an adapter that this CLI has.
      build.onResolve({ filter: OPTIONAL_HOST }, ({ path: name }) => ({
        path: name.slice(9),
        namespace: "descriptor",
      }));
      build.onLoad({ filter: /^/, namespace: "descriptor" }, ({ path: name }) => ({
        contents: `export const ${name} = { name: "${name}" };`,
      }));
      const shell = authoring === "authoring-in-box" ? "shell-in-box" : "shell-in-build";
      build.onLoad({ filter: /^shell$/, namespace: "hostpack" }, async () => ({ contents: await shipped(shell) }));
      build.onLoad({ filter: /^/, namespace: "hostpack" }, async ({ path: name }) => ({
        contents: (name === "anything" ? "module.exports = {};" : virtual[name]) ?? (await shipped(authoring)),
        resolveDir: dir,
      }));
      build.onResolve({ filter: /\?raw$/ }, async ({ path: name, kind, resolveDir }) => {
        const found = await build.resolve(name.slice(0, -4), { kind, resolveDir });
        return found.errors.length ? undefined : { path: found.path, namespace: "text" };
      });
      const loadText = ({ path: file }: { path: string }): OnLoadResult => ({
        contents: read(file),
        loader: "text",
      });
      build.onLoad({ filter: /^/, namespace: "text" }, loadText);
      if (broken.size) {
        // It passes on a CommonJS module's exports, so that importing any name from it is no further error.
        const contents = `export * from "hostpack:anything"; export default 0; throw ${JSON.stringify(BROKEN_MODULE)};`;
        const filter = new RegExp(`^(${[...broken].map(escaped).join("|")})$`);
        build.onLoad({ filter }, () => ({ contents }));
      }
      build.onLoad({ filter: /\.(md|txt)$/ }, loadText);
      // The bundler loads it, once the gate has seen it.
      build.onLoad({ filter: /\.json$/ }, ({ path: file }) => {
        reads?.files.add(file);
        readAdmitted(dir, file);
        return undefined;
      });
      build.onLoad({ filter: new RegExp(`\\.[cm]?tsx?$|${ownScript}`), namespace: "file" }, ({ path: file }) => ({
        loader: loaderOf(file),
        ...edit(read(file), file),
      }));
    },
  };
}

/** The real file behind an input of the metafile; nothing for a generated module. */
export function fileOfInput(dir: string, input: string): string | undefined {
  const file = input.replace(/^text:/, "").replace(/ with \{.*\}$/, "");
  return /^(\w{2,}:|<|\(disabled\))/.test(file) ? undefined : path.resolve(dir, file);
}

/** Every file that a bundle was made from, by its real path. */
export function filesOf(dir: string, { metafile }: Bundle): string[] {
  return Object.keys(metafile.inputs).flatMap((input) => fileOfInput(dir, input) ?? []);
}

/** Packages' code does not pass through our loader, so its size is known only afterwards. */
function oversizedInputs({ metafile }: Bundle): Diagnostic[] {
  const inputs = Object.values(metafile.outputs).flatMap((output) => Object.entries(output.inputs));
  return inputs.flatMap(([file, { bytesInOutput }]) =>
    bytesInOutput > LIMITS.fileBytes ? overLimit(file).diagnostics : [],
  );
}

/** The files whose change could fix these errors: those that contain one, and those that a failed import looked for. */
function noteErrors({ dir, reads }: BundleJob, errors: readonly Message[]): void {
  if (!reads) return;
  reads.reusable = false;
  for (const { text, location } of errors) {
    if (!location) continue;
    const file = path.resolve(dir, location.file);
    const missing = /^Could not resolve "(\.[^"?]*)/.exec(text)?.[1];
    reads.files.add(file).add(missing ? path.resolve(file, "..", missing) : file);
  }
}

export class TopLevelAwait extends Error {}

/**
 * Bundles, and reports what is wrong in `diagnostics`. A file with errors is replaced by one that throws, and the
 * bundler runs again, so that one run finds the faults of all the other files too.
 */
export async function runBundler(job: BundleJob, diagnostics: Diagnostic[]): Promise<Bundle | undefined> {
  const broken = new Set<string>();
  // A library's files are edited like the author's own, but would be a plain package to another plugin.
  const bundle = job.libraries?.length ? bundleAlone : bundleSharing;
  for (;;) {
    let errors: Message[];
    try {
      const result = await bundle({
        ...job.options,
        ...projectTsconfig(job.dir),
        absWorkingDir: job.dir,
        outExtension: { ".js": ".out" },
        bundle: true,
        sourcemap: "external",
        sourcesContent: false,
        platform: "node",
        target: "node20",
        // Node 20 reads `\p{...}`. Rewritten as `new RegExp`, an unused pattern would stay in the bundle, and be compiled.
        supported: { "regexp-unicode-property-escapes": true },
        legalComments: "none",
        logLevel: "silent",
        logOverride: { "unsupported-dynamic-import": "warning", "unsupported-require-call": "warning" },
        plugins: [...(job.options.plugins ?? []), sourcePlugin(job, broken)],
      });
      if (!broken.size) diagnostics.push(...result.warnings.flatMap(fromBundlerWarning));
      for (const file of filesOf(job.dir, result)) job.reads?.files.add(file);
      const oversized = oversizedInputs(result);
      diagnostics.push(...oversized);
      return oversized.length ? undefined : result;
    } catch (thrown) {
      errors = (thrown as BuildFailure).errors;
      if (!errors) throw thrown;
    }
    if (errors.some(({ text }) => /top-level await/i.test(text)) && job.options.format === "cjs")
      throw new TopLevelAwait();
    noteErrors(job, errors);
    const found = errors.map(fromBundlerError);
    const culprits = found.flatMap(({ file }) =>
      file && /\.[cm]?[jt]sx?$/.test(file) ? [path.resolve(job.dir, file)] : [],
    );
    diagnostics.push(...found);
    if (culprits.every((file) => broken.has(file))) return undefined;
    for (const file of culprits) broken.add(file);
  }
}
