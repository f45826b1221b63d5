import path from "node:path";
import { pathToFileURL } from "node:url";
import { type ImportSpecifier, initSync, parse } from "es-module-lexer";

// Each edit keeps every line where it was, so that errors still name the right one.

export function importsOf(source: string): readonly ImportSpecifier[] {
  try {
    initSync();
    return parse(source)[0];
  } catch {
    // The bundler reports what is wrong with the file, and does it better.
    return [];
  }
}

export function replaceRanges(source: string, edits: readonly { from: number; to: number; text: string }[]): string {
  return edits.reduceRight((edited, { from, to, text }) => {
    const lineBreaks = source.slice(from, to).replace(/[^\n]/g, "");
    return edited.slice(0, from) + text + lineBreaks + edited.slice(to);
  }, source);
}

/** `import { z }` keeps all of Zod with every locale, 450 kB; `import * as z` means the same and lets 80% go. */
export function withShakableZod(source: string): string {
  if (!/from\s*["']zod/.test(source)) return source;
  const edits = importsOf(source).flatMap(({ n: specifier, ss: from, se: to }) => {
    const clause = /^import\s*(?:(\w+)\s*,?)?\s*(?:\{([^}/]*)\})?\s*from/.exec(source.slice(from, to));
    if (!clause || clause[1] === "type" || !/^zod(\/(v3|v4|mini|v4-mini|v4\/mini))?$/.test(specifier ?? "")) return [];
    const names = (clause[2] ?? "").split(",").map((name) => name.trim());
    const isZ = (name: string): boolean => /^z(\s+as\s+\w+)?$/.test(name);
    const namespaces = [
      ...(clause[1] ? [clause[1]] : []),
      ...names.filter(isZ).map((name) => name.split(/\s+/).at(-1)),
    ];
    const others = names.filter((name) => name && !isZ(name)).map((name) => name.replace(/\s+/g, " "));
    const clauses = [
      ...namespaces.map((name) => `* as ${name}`),
      ...(others.length ? [`{ ${others.join(", ")} }`] : []),
    ];
    return namespaces.length
      ? [{ from, to, text: clauses.map((each) => `import ${each} from "${specifier}"`).join("; ") }]
      : [];
  });
  return replaceRanges(source, edits);
}

/** While the build evaluates a module, `import.meta` names its source file, so that it can read what lies beside it. */
export function withSourceLocation(source: string, file: string): string {
  if (!source.includes("import.meta")) return source;
  const meta = JSON.stringify({ url: pathToFileURL(file).href, filename: file, dirname: path.dirname(file) });
  const uses = importsOf(source).filter(({ d: kind }) => kind === -2);
  return replaceRanges(
    source,
    uses.map(({ s: from, e: to }) => ({ from, to, text: `Object(${meta})` })),
  );
}
