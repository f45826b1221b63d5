import { type Diagnostic, error, isObject } from "@hostpack/core";
import { didYouMean } from "@hostpack/text";
import * as z from "zod/mini";

type Issue = z.core.$ZodIssue;
type Path = readonly PropertyKey[];

/** Where a definition was written. */
export interface OptionsSite {
  file: string;
  lineOf(path: Path): number | undefined;
}

/** Finds an option in TypeScript by its keys, in order. It is a guess at a line, and nothing depends on it. */
export function codeOrigin(file: string, readSource: () => string): OptionsSite {
  return {
    file,
    lineOf(path) {
      const source = readSource();
      let offset = Math.max(0, source.search(/\bdefine[A-Z]\w+\(/));
      for (const key of path.filter((step) => typeof step === "string")) {
        const found = source
          .slice(offset)
          .search(new RegExp(`(?<![\\w-])${key.replace(/\W/g, "\\$&")}["']?\\s*[:(,]`, "s"));
        offset += Math.max(0, found);
      }
      return source.slice(0, offset).split("\n").length;
    },
  };
}

function valueAt(value: unknown, path: Path): unknown {
  return path.reduce((parent, key) => Object(parent)[key], value);
}

/** The keys that an object at `path` may have. */
function keysAt(schema: unknown, path: Path): string[] {
  const { innerType, options, shape, element, valueType } = Object(schema).def ?? {};
  if (innerType) return keysAt(innerType, path);
  if (options) return options.flatMap((option: unknown) => keysAt(option, path));
  if (!path.length) return Object.keys(shape ?? {});
  return shape || element || valueType ? keysAt(shape?.[path[0] as string] ?? element ?? valueType, path.slice(1)) : [];
}

/** In place of a union's or a key's issue, the issues of the branch that came closest. */
function innermost(issue: Issue): Issue[] {
  const nested = (issues: readonly Issue[]): Issue[] =>
    issues.flatMap((inner) => innermost({ ...inner, path: [...issue.path, ...inner.path] }));
  if (issue.code === "invalid_key") return nested(issue.issues);
  if (issue.code !== "invalid_union" || issue.message !== GENERIC || !issue.errors.length) return [issue];
  const distance = (issues: readonly Issue[]): number =>
    issues.reduce((sum, { code, path }) => sum + (code === "invalid_type" && !path.length ? 10 : 1), 0);
  return nested([...issue.errors].sort((a, b) => distance(a) - distance(b))[0] ?? []);
}

const PACKAGE_FIELDS = ["version", "author", "license", "homepage", "repository", "keywords"];
const GENERIC = "it has the wrong form";

function ruleOf(issue: Issue): string {
  if (issue.message !== GENERIC) return issue.message;
  if (issue.code === "invalid_value")
    return `it must be ${issue.values.length > 12 ? "a known name" : issue.values.map((value) => JSON.stringify(value)).join(" or ")}`;
  if (issue.code === "too_small") return issue.origin === "array" ? "it must not be empty" : "it must be above 0";
  if (issue.code !== "invalid_type") return GENERIC;
  return `it must be ${{ array: "a list", record: "an object", object: "an object", int: "a whole number" }[issue.expected as string] ?? `a ${issue.expected}`}`;
}

function toDiagnostics(issue: Issue, schema: unknown, value: unknown, { file, lineOf }: OptionsSite): Diagnostic[] {
  const label = (path: Path): string => path.map(String).join(".");
  if (issue.code === "unrecognized_keys") {
    const known = [...new Set(keysAt(schema, issue.path))];
    return issue.keys.map((key) => {
      const path = [...issue.path, key];
      const elsewhere =
        !issue.path.length && PACKAGE_FIELDS.includes(key) && known.includes("name")
          ? "Move it to package.json."
          : undefined;
      const fix =
        elsewhere ??
        didYouMean(key, known) ??
        (known.length ? `Remove it. The options there are: ${known.join(", ")}.` : "Remove it.");
      return error("option-unknown", `There is no option ${label(path)}.`, fix, { file, line: lineOf(path) });
    });
  }
  // By now a body has one entry for each box. The author did not write those keys, so the path leaves them out.
  const path = issue.path[0] === "body" ? ["body"] : issue.path;
  const given = valueAt(value, issue.path);
  const shown =
    typeof given === "object" || path.includes("default") ? "" : ` (${JSON.stringify(given)?.slice(0, 80)})`;
  const message =
    given === undefined ? `The option ${label(path)} is missing.` : `The option ${label(path)}${shown} is not valid.`;
  const meant =
    issue.code === "invalid_value" && typeof given === "string"
      ? didYouMean(given, issue.values.map(String))
      : undefined;
  const fix = meant ?? `${given === undefined ? "Add" : "Change"} it: ${ruleOf(issue)}.`;
  const isName = path.at(-1) === "name" && issue.code === "invalid_format";
  return [error(isName ? "name-invalid" : "option-invalid", message, fix, { file, line: lineOf(path) })];
}

/** The options, typed; or nothing, with every fault added to `diagnostics`. */
export function checkOptions<Schema extends z.ZodMiniType>(
  schema: Schema,
  value: unknown,
  origin: OptionsSite,
  diagnostics: Diagnostic[],
): z.output<Schema> | undefined {
  const result = z.safeParse(schema, value, { error: () => GENERIC });
  if (result.success) return result.data;
  diagnostics.push(
    ...result.error.issues.flatMap(innermost).flatMap((issue) => toDiagnostics(issue, schema, value, origin)),
  );
  return undefined;
}

/** A definition's options without its `kind`; or nothing when the module exports something else. */
export function optionsOf(
  definition: unknown,
  kind: string,
  origin: OptionsSite,
  diagnostics: Diagnostic[],
): Record<string, unknown> | undefined {
  const { kind: actual, ...options } = isObject(definition) ? definition : ({} as Record<string, unknown>);
  if (actual === kind) return options;
  const definer = (name: string): string => `define${name.charAt(0).toUpperCase()}${name.slice(1)}`;
  const what =
    typeof actual === "string"
      ? `exports a ${actual}`
      : definition === undefined
        ? "has no default export"
        : `does not export a ${kind}`;
  const orHelper = kind === "plugin" ? "" : ` If it is a helper, start its name with _.`;
  const fix = `Write: export default ${definer(kind)}({ ... }).${orHelper}`;
  diagnostics.push(
    error("export-missing", `${origin.file} ${what}.`, fix, { file: origin.file, line: origin.lineOf([]) }),
  );
  return undefined;
}
