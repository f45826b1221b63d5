import { createRequire } from "node:module";
import path from "node:path";
import { build, type Plugin } from "esbuild";
import { packagesOf } from "./packages";

/**
 * What `hostpack/shell` gives an author's code: whole in the build, and in a box without its parser, which is a file of
 * its own. V8 would spend a tenth of a hook's time on that code even for a line that does not need it. The last is the
 * packages that they hold, as JSON.
 */
export const SHELL_NAMES = ["shell-in-build", "shell-in-box", "shell-parser", "shell-packages"] as const;

const PARSER_NAMES = ["parse", "forEachChild"];

/** `programFiles` gives the program its `__shellParser`. */
const parserApart: Plugin = {
  name: "parser-apart",
  setup(bundler) {
    const standIns = PARSER_NAMES.map(
      (name) => `export const ${name} = (...args) => (parser ??= __shellParser()).${name}(...args);`,
    );
    bundler.onResolve({ filter: /^unbash$/ }, () => ({ path: "unbash", namespace: "apart" }));
    bundler.onLoad({ filter: /^/, namespace: "apart" }, () => ({ contents: `let parser; ${standIns.join("")}` }));
  },
};

export async function bundleShell(name: (typeof SHELL_NAMES)[number]): Promise<string> {
  const folder = path.dirname(createRequire(import.meta.url).resolve("@hostpack/shell"));
  const isParser = name === "shell-parser";
  const contents = isParser ? `export { ${PARSER_NAMES} } from "unbash";` : 'export * from "./index";';
  const { outputFiles, metafile } = await build({
    stdin: { contents, resolveDir: folder },
    absWorkingDir: folder,
    format: isParser ? "cjs" : "esm",
    banner: { js: isParser ? '"use strict";' : "" },
    plugins: name === "shell-in-box" ? [parserApart] : [],
    minify: true,
    bundle: true,
    write: false,
    metafile: true,
    platform: "node",
    target: "node20",
    legalComments: "none",
    logLevel: "silent",
  });
  if (name !== "shell-packages") return outputFiles[0]?.text ?? "";
  return JSON.stringify(packagesOf(folder, Object.keys(metafile.inputs)));
}
