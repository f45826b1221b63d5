import fs from "node:fs";
import path from "node:path";
import type Handlebars from "handlebars";
import { listFiles, type NewFile } from "./files";
import { ownFolder } from "./own-package";

/** One line of text that Markdown shows as it was typed. What needs no backslash gets none. */
export function markdownText(text: string): string {
  return text
    .replace(/[\\`*[\]~$]|<(?=[^\s<]*@|[a-z/!?])|&(?=#?\w+;)|(?<![\p{L}\p{N}])_|_(?![\p{L}\p{N}])/giu, "\\$&")
    .replace(/^[#>+=-]/, "\\$&")
    .replace(/^(\d+)([.)])(?=\s|$)/, "$1\\$2");
}

const helpers = {
  /** A string literal, in JSON, TypeScript and YAML alike. */
  json: (value: unknown): string => JSON.stringify(value),
  markdown: markdownText,
  concat: (first: string, second: string): string => first + second,
};

function readTemplates(folder: string): { path: string; text: string }[] {
  const dir = path.join(ownFolder(), "dist/templates", folder);
  return listFiles(dir).map((file) => ({
    // Packing drops a file named .gitignore, so dotfiles are stored under another name.
    path: file.replace(/\.hbs$/, "").replace(/(?<=^|\/)dot-/g, "."),
    text: fs.readFileSync(path.join(dir, file), "utf8"),
  }));
}

/** Renders a folder of `templates/`. `NAME` in a path is `values.name`, and a file that comes out empty is left out. */
export async function renderFolder(folder: string, values: { name: string }): Promise<NewFile[]> {
  // The package's main entry adds source-map support and a require hook, which we have no use for.
  const handlebars = (await import("handlebars/dist/cjs/handlebars.js" as string)).default as typeof Handlebars;
  const compile = (text: string): Handlebars.TemplateDelegate =>
    handlebars.compile(text, { noEscape: true, strict: true });
  const partials = Object.fromEntries(readTemplates("_partials").map((each) => [each.path, compile(each.text)]));
  return readTemplates(folder)
    .map((each) => ({
      path: each.path.replace("NAME", () => values.name),
      data: `${compile(each.text)(values, { helpers, partials }).trimEnd()}\n`,
    }))
    .filter(({ data }) => data.trim());
}
