import path from "node:path";
import { type Reference, type ReferenceKind, reference } from "@hostpack/core";
import type { Plugin } from "esbuild";
import type { PartSource } from "../parts/part-kind";
import { CODE_EXTENSION } from "../source/paths";
import { esbuild } from "./esbuild";
import { loaderOf, readSource } from "./run-bundler";
import { importsOf, replaceRanges } from "./source-edits";

const MARK = "__hostpack_part__";
const NAMESPACE = "part";

/** True when `importer` only names the part that it imports: in a template, or in a `tools` list. */
async function onlyNames(dir: string, importer: string, specifier: string): Promise<boolean> {
  try {
    const { code } = await esbuild().transform(readSource(dir, importer), { loader: loaderOf(importer) });
    const [statement, another] = importsOf(code).filter(({ n }) => n === specifier);
    const binding = statement && /^import ([\w$]+) from/.exec(code.slice(statement.ss, statement.se))?.[1];
    if (!statement || !binding || another) return false;
    // Once the import is removed, its name is a global, so esbuild's own scope analysis can mark each use of it.
    const without = replaceRanges(code, [{ from: statement.ss, to: statement.se, text: "" }]);
    const marked = await esbuild().transform(without, { define: { [binding]: MARK } });
    return !marked.code
      .replaceAll(`\${${MARK}}`, "")
      .replace(/\btools: \[[^\]]*\]/g, "")
      .includes(MARK);
  } catch {
    return false;
  }
}

/** The reference that a module of this plugin's namespace stands for, given its name in the metafile. */
export function referenceOfInput(input: string): Reference | undefined {
  const [namespace, _use, kind, name] = input.split(":");
  return namespace === NAMESPACE && name ? reference(kind as ReferenceKind, name) : undefined;
}

/** Gives an imported part its name at run time, and leaves its code out of the bundle unless that is used. */
export function partImports(dir: string, parts: readonly PartSource[]): Plugin {
  const nameable = parts.filter(({ kind, code }) => code && kind !== "hook" && kind !== "bin");
  const byFile = new Map(nameable.map((part) => [path.join(dir, part.code as string), part]));
  const stems = nameable.flatMap(({ code = "" }) =>
    code
      .replace(CODE_EXTENSION, "")
      .replace(/\/index$/, "")
      .split("/")
      .slice(-1),
  );
  const filter = new RegExp(
    `[/#](${[...new Set(stems)].map((stem) => stem.replace(/[^\w-]/g, ".")).join("|")})(/index)?(\\.[cm]?[jt]s)?$`,
  );
  return {
    name: "part-imports",
    setup(build) {
      if (!nameable.length) return;
      build.onResolve(
        { filter, namespace: "file" },
        async ({ path: specifier, importer, kind, resolveDir, pluginData }) => {
          if (pluginData === MARK || kind === "entry-point" || importer.includes("node_modules")) return undefined;
          const part = byFile.get(
            (await build.resolve(specifier, { kind, importer, resolveDir, pluginData: MARK })).path,
          );
          if (!part) return undefined;
          const use = (await onlyNames(dir, importer, specifier)) ? "name" : "code";
          return { namespace: NAMESPACE, path: `${use}:${part.kind}:${part.name}`, pluginData: part };
        },
      );
      build.onLoad({ filter: /^/, namespace: NAMESPACE }, ({ path: id, pluginData }) => {
        const { kind, name, code } = pluginData as PartSource;
        const named = `__reference(${JSON.stringify(kind)}, ${JSON.stringify(name)})`;
        const file = JSON.stringify(`./${code}`);
        const body = id.startsWith("name:")
          ? `export default ${named};`
          : `import part from ${file}; export * from ${file}; export default Object.assign({}, part, { toString: ${named}.toString });`;
        return { contents: `import { __reference } from "hostpack"; ${body}`, resolveDir: dir };
      });
    },
  };
}
