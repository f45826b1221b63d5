import path from "node:path";
import { type Reference, type ReferenceKind, reference } from "@hostpack/core";
import type { Plugin } from "esbuild";
import type { PartSource } from "../parts/part-kind";
import { CODE_EXTENSION, toPosix } from "../source/paths";
import { esbuild } from "./esbuild";
import { isAuthorFile } from "./line-table";
import { loaderOf, readSource } from "./run-bundler";
import { importsOf, replaceRanges } from "./source-edits";

const MARK = "__hostpack_part__";
const NAMESPACE = "part";

const MEMBER = String.raw`${MARK}(?:\??\.([\w$]+)|\["([^"]+)"\])?`;
const IN_TEMPLATE = new RegExp(String.raw`\$\{${MEMBER}\}`, "g");
const IN_TOOLS_LIST = new RegExp(String.raw`\btools: (\[([^[\]]|\[[^\]]*\])*\]|Object\.values\(${MARK}\))`, "g");

/**
 * The parts that `importer` names, when that is all that it does with a file of parts: in a template, or in a `tools`
 * list. Nothing when it needs their code.
 */
async function onlyNamed(
  dir: string,
  importer: string,
  specifier: string,
  parts: PartSource[],
): Promise<PartSource[] | undefined> {
  try {
    const { code } = await esbuild().transform(readSource(dir, importer), { loader: loaderOf(importer) });
    const [statement, another] = importsOf(code).filter(({ n }) => n === specifier);
    const binding = statement && /^import ([\w$]+) from/.exec(code.slice(statement.ss, statement.se))?.[1];
    if (!statement || !binding || another) return undefined;
    // Once the import is removed, its name is a global, so esbuild's own scope analysis can mark each use of it.
    const without = replaceRanges(code, [{ from: statement.ss, to: statement.se, text: "" }]);
    const marked = (await esbuild().transform(without, { define: { [binding]: MARK } })).code;
    const isRecord = parts[0]?.inRecord;
    // Outside a record, `${tool.description}` reads the definition.
    const rest = (isRecord ? marked.replace(IN_TEMPLATE, "") : marked.replaceAll(`\${${MARK}}`, "")).replace(
      IN_TOOLS_LIST,
      "",
    );
    if (rest.includes(MARK)) return undefined;
    const keys = [...marked.matchAll(new RegExp(MEMBER, "g"))].map(([, dotted, quoted]) => dotted ?? quoted);
    return isRecord && !keys.includes(undefined) ? parts.filter(({ name }) => keys.includes(name)) : parts;
  } catch {
    return undefined;
  }
}

/** The references that a module of this plugin's namespace stands for, given its name in the metafile. */
export function referencesOfInput(input: string): Reference[] | undefined {
  const [namespace, _use, kind, names] = input.split(":");
  return namespace === NAMESPACE && names
    ? names.split(",").map((name) => reference(kind as ReferenceKind, name))
    : undefined;
}

/** A module that stands for a file of parts: their names alone, or their code with the names. */
function standIn(parts: readonly PartSource[], withCode: boolean): string {
  const { kind, code, inRecord } = parts[0] as PartSource;
  const file = JSON.stringify(`./${code}`);
  const values = parts.map(({ name }): [string, string] => {
    const key = JSON.stringify(name);
    const named = `__reference(${JSON.stringify(kind)}, ${key})`;
    const part = inRecord ? `part[${key}]` : "part";
    return [key, withCode ? `Object.assign({}, ${part}, { toString: ${named}.toString })` : named];
  });
  const record = `{ ${withCode ? "...part, " : ""}${values.map((each) => each.join(": ")).join(", ")} }`;
  const imports = withCode ? `import part from ${file}; export * from ${file}; ` : "";
  return `import { __reference } from "hostpack"; ${imports}export default ${inRecord ? record : values[0]?.[1]};`;
}

/** Gives an imported part its name at run time, and leaves its code out of the bundle unless that is used. */
export function partImports(dir: string, parts: readonly PartSource[], libraries: readonly string[]): Plugin {
  const nameable = parts.filter(({ kind, code }) => code && kind !== "hook" && kind !== "bin");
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
          if (pluginData === MARK || kind === "entry-point") return undefined;
          if (!isAuthorFile(toPosix(path.relative(dir, importer)), libraries)) return undefined;
          const found = await build.resolve(specifier, { kind, importer, resolveDir, pluginData: MARK });
          const inFile = nameable.filter(({ code = "" }) => path.join(dir, code) === found.path);
          if (!inFile[0]) return undefined;
          const named = await onlyNamed(dir, importer, specifier, inFile);
          const used = named?.length ? named : inFile;
          const id = `${named ? "name" : "code"}:${inFile[0].kind}:${used.map(({ name }) => name).join()}`;
          return { namespace: NAMESPACE, path: id, pluginData: standIn(used, !named) };
        },
      );
      build.onLoad({ filter: /^/, namespace: NAMESPACE }, ({ pluginData }) => ({
        contents: pluginData,
        resolveDir: dir,
      }));
    },
  };
}
