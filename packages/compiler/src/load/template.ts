import type { ProsePart } from "@hostpack/core";
import { type BoxName, DiagnosticError, error, md, type Piece, REFERENCE_KINDS } from "@hostpack/core";
import { decodeText } from "@hostpack/text";
import type Handlebars from "handlebars";
import type { SourceTree } from "../source/source-tree";
import type { Loading } from "./loading";

export interface Template {
  file: string;
  text: string;
  /** The file's line on which `text` starts. */
  firstLine: number;
  /** The folder of the library that it comes from. */
  library?: string;
}

const HELPERS = [...REFERENCE_KINDS, "argument", "arguments", "shell", "box"];

/** `partials/<name>.hbs` for the whole plugin, and `_<name>.hbs` beside the template. */
function readPartials(tree: SourceTree, { file, library = "" }: Template): Record<string, string> {
  const shared = tree
    .list(library)
    .find(({ name, path, isFolder }) => isFolder && name === "partials" && tree.mayFollow(path));
  const beside = tree.list(file.slice(0, file.lastIndexOf("/"))).filter(({ name }) => name.startsWith("_"));
  const entries = [...(shared ? tree.list(shared.path) : []), ...beside].filter(
    ({ name, isFolder }) => !isFolder && name.endsWith(".hbs"),
  );
  return Object.fromEntries(
    entries.map(({ name, path }) => [name.replace(/^_|(\.md)?\.hbs$/g, ""), decodeText(tree.read(path), path)]),
  );
}

function helpersFor(
  box: BoxName,
  known: readonly BoxName[],
  mark: (piece: Piece) => string,
): Record<string, Handlebars.HelperDelegate> {
  const named = (helper: string, make: (name: string) => Piece): [string, Handlebars.HelperDelegate] => [
    helper,
    (name: unknown): string => {
      if (typeof name !== "string") throw new Error(`{{${helper}}} needs a name in quotes`);
      return mark(make(name));
    },
  ];
  return {
    ...Object.fromEntries([
      ...REFERENCE_KINDS.map((to) => named(to, (name) => ({ kind: "reference", to, name }))),
      named("argument", md.argument),
      named("shell", md.shell),
    ]),
    arguments: (): string => mark(md.argument()),
    box(this: unknown, ...values: unknown[]): string {
      const { fn, inverse } = values.pop() as Handlebars.HelperOptions;
      if (!fn || !values.every((value) => known.includes(value as BoxName))) {
        throw new Error(`{{#box}} is a block, and takes the names ${known.join(", ")}`);
      }
      return values.includes(box) ? fn(this) : inverse(this);
    },
  };
}

/** Renders a `.md.hbs` body for each box. Its plain text is literal, as in `md`. */
export async function renderTemplate(
  { tree, hosts }: Loading,
  boxes: readonly BoxName[],
  template: Template,
): Promise<ProsePart["body"]> {
  const { file, text, firstLine } = template;
  // The package's main entry adds source-map support and a require hook, which we have no use for.
  const handlebars = (await import("handlebars/dist/cjs/handlebars.js" as string)).default as typeof Handlebars;
  const options = {
    noEscape: true,
    strict: true,
    knownHelpersOnly: true,
    knownHelpers: Object.fromEntries(HELPERS.map((name) => [name, true])),
  };
  const partials = Object.entries(readPartials(tree, template)).map(([name, partial]) => [
    name,
    handlebars.compile(partial, options),
  ]);
  const render = (box: BoxName): Piece[] => {
    const pieces: Piece[] = [];
    const helpers = helpersFor(box, hosts.boxNames, (piece) => `\0${pieces.push(piece) - 1}\0`);
    const rendered = handlebars.compile(text, options)({}, { helpers, partials: Object.fromEntries(partials) });
    return rendered.split("\0").map((stretch, index) => (index % 2 ? (pieces[Number(stretch)] as Piece) : stretch));
  };
  try {
    return Object.fromEntries(boxes.map((box) => [box, render(box)]));
  } catch (thrown) {
    const { message, lineNumber } = thrown as Error & { lineNumber?: number };
    const line = firstLine - 1 + (lineNumber ?? Number(/on line (\d+)/.exec(message)?.[1] ?? 1));
    const cause = message
      .replace(/ on line \d+:\n.*\n.*\n/, ": ")
      .replace(/ - \d+:\d+$/, "")
      .replace(/^You specified knownHelpersOnly, but used the unknown helper/, "There is no helper")
      .replace(/^(".*") not defined in .*/, "There is no helper or value $1");
    const fix = `The helpers are ${HELPERS.join(", ")}. Write \\{{ for two plain braces.`;
    throw new DiagnosticError(error("template-invalid", `${cause}.`, fix, { file, line }));
  }
}
