import type { Diagnostic, Part, PartKind } from "@hostpack/core";
import {
  type BoxName,
  DiagnosticError,
  error,
  type JsonObject,
  LIMITS,
  type Piece,
  type ProsePart,
  warning,
} from "@hostpack/core";
import { closestName, type MarkdownFile, readMarkdown } from "@hostpack/text";
import type * as z from "zod/mini";
import { checkOptions, type OptionsSite } from "../load/check-options";
import { collecting } from "../load/collect";
import { codeOptions, commonFields, type Loading, originOf } from "../load/loading";
import { splitFrontmatter } from "../load/markdown-options";
import type { prose } from "../load/option-schemas";
import { renderTemplate } from "../load/template";
import { CODE_EXTENSION, isHelper } from "../source/paths";
import type { SourceTree } from "../source/source-tree";
import type { PartSource } from "./part-kind";
import { ignoredFile, MARKDOWN, mainFile } from "./part-kind";

type ProseOptions = z.output<z.ZodMiniObject<typeof prose>> & Pick<Part, "hosts"> & { arguments?: string[] };
type Bodies = ProsePart["body"];

/** Lets a Markdown part with no description pass the check that `define*` options get. */
const NO_DESCRIPTION = "(none)";

/** Agents and commands: code, Markdown, or one of each under one name. Subfolders become part of the name. */
export function findProse(tree: SourceTree, kind: PartKind, folder: string, diagnostics: Diagnostic[]): PartSource[] {
  const parts: PartSource[] = [];
  for (const { name: fileName, path, isFolder } of tree.list(folder).filter(({ name }) => !isHelper(name))) {
    const role = CODE_EXTENSION.test(fileName) ? "code" : MARKDOWN.test(fileName) ? "markdown" : undefined;
    if (isFolder) parts.push(...findProse(tree, kind, path, diagnostics));
    else if (!role)
      diagnostics.push(
        ignoredFile(path, `${path} is neither code nor Markdown, and was left out.`, "Move it to public/ to ship it."),
      );
    else if (fileName !== "README.md") {
      const name = path
        .slice(path.indexOf("/") + 1)
        .replace(role === "code" ? CODE_EXTENSION : MARKDOWN, "")
        .normalize();
      const partner = parts.find((part) => part.name === name && !part[role]);
      if (partner) partner[role] = path;
      else parts.push({ kind, name, [role]: path });
    }
  }
  return parts;
}

function forEachBox(boxes: readonly BoxName[], pieces: (box: BoxName) => Piece[]): Bodies {
  return Object.fromEntries(boxes.map((box) => [box, pieces(box)]));
}

async function markdownBody(
  loading: Loading,
  boxes: readonly BoxName[],
  { markdown: file = "", library }: PartSource,
  { body, bodyLine }: MarkdownFile,
): Promise<Bodies | undefined> {
  if (!/\.hbs$/i.test(file)) return forEachBox(boxes, () => [{ kind: "raw", text: body }]);
  try {
    return await renderTemplate(loading, boxes, { file, text: body, firstLine: bodyLine, library });
  } catch (thrown) {
    if (!(thrown instanceof DiagnosticError)) throw thrown;
    loading.diagnostics.push(...thrown.diagnostics);
    return undefined;
  }
}

/** Takes `name` out of the frontmatter, and catches misspellings of the keys that decide what ships where. */
function reviewKeys(
  { diagnostics }: Loading,
  source: PartSource,
  rest: JsonObject,
  { keyLines }: MarkdownFile,
): JsonObject {
  const file = source.markdown;
  const { name, ...others } = rest;
  for (const key of Object.keys(others)) {
    const meant = closestName(key, ["description", "hosts"]);
    if (!meant || meant in keyLines || key === "hooks") continue;
    diagnostics.push(
      error("option-unknown", `There is no frontmatter key ${key}.`, `Did you mean "${meant}"?`, {
        file,
        line: keyLines[key],
      }),
    );
  }
  const ownName = source.name.split("/").at(-1);
  if (name !== undefined && name !== null && String(name) !== ownName) {
    const message = `The ${source.kind} is named "${ownName}" after its path, not ${JSON.stringify(name)}.`;
    diagnostics.push(
      warning("name-mismatch", message, "Remove name:, rename the file or folder, or move it into a host's block.", {
        file,
        line: keyLines.name,
      }),
    );
  }
  return others;
}

export async function loadProse<Options extends ProseOptions>(
  loading: Loading,
  source: PartSource,
  schema: z.ZodMiniType<Options>,
): Promise<{ part: Omit<ProsePart, "kind">; options: Options } | undefined> {
  const { tree, diagnostics } = loading;
  const { kind, code, markdown: markdownFile } = source;
  const boxes = loading.textBoxes(kind);
  const fromCode = code ? codeOptions(loading, code, kind) : {};
  // With a body in the code, a Markdown file beside it is only something that the code may import.
  const file = fromCode?.body ? undefined : markdownFile;
  const markdown = file ? collecting(diagnostics, () => readMarkdown(tree.read(file), file)) : undefined;
  if (!fromCode || (file && !markdown)) return undefined;

  const { options: fromMarkdown, rest } = splitFrontmatter(kind, loading.hosts.names, markdown?.frontmatter ?? {});
  const frontmatter = markdown ? reviewKeys(loading, source, rest, markdown) : {};
  const origin: OptionsSite = code
    ? originOf(loading, code)
    : { file: mainFile(source), lineOf: ([key]) => markdown?.keyLines[String(key)] };
  const given = { ...(code ? {} : { description: NO_DESCRIPTION }), ...fromMarkdown, ...fromCode };
  const options = checkOptions(schema, given, origin, diagnostics);
  const bodyFromFile = file && markdown && (await markdownBody(loading, boxes, source, markdown));
  if (!options || (file && !bodyFromFile)) return undefined;

  const piecesFor = (box: BoxName): Piece[] => {
    const text = options.body?.[box] ?? "";
    return typeof text === "string" ? [text] : text.pieces;
  };
  const body = bodyFromFile || forEachBox(boxes, piecesFor);
  if (!bodyFromFile && !options.body) {
    const sibling = kind === "skill" ? "SKILL.md" : `${source.name.split("/").at(-1)}.md`;
    diagnostics.push(
      error("body-missing", `The ${kind} ${source.name} has no text.`, `Add body, or put ${sibling} beside it.`, {
        file: code,
      }),
    );
  } else if (!bodyFromFile && boxes.some((box) => JSON.stringify(body[box]).length > LIMITS.markdownBytes)) {
    const message = `The body of ${source.name} is over the limit of 1 MB.`;
    diagnostics.push(
      error("markdown-too-large", message, "Move the details into other files beside it.", { file: code }),
    );
  }
  const description = given.description === NO_DESCRIPTION ? "" : options.description;
  const part = {
    ...commonFields(loading, source, options),
    description,
    body,
    frontmatter,
    arguments: options.arguments ?? [],
  };
  return { part, options };
}
