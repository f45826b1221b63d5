import {
  type Agent,
  BOX_NAMES,
  type BoxName,
  type Command,
  DiagnosticError,
  error,
  type JsonObject,
  LIMITS,
  type Piece,
  type ProsePart,
  type Skill,
  warning,
} from "@hostpack/core";
import { type MarkdownFile, readMarkdown } from "@hostpack/hosts/text/frontmatter";
import { closestName } from "@hostpack/hosts/text/suggest";
import type * as z from "zod/mini";
import { mainFile, type PartSource } from "../source/discover";
import { CODE_EXTENSION } from "../source/paths";
import { checkOptions, type Origin } from "./check-options";
import { collecting } from "./collect";
import { codeOptions, commonFields, type Loading, originOf } from "./loading";
import { splitFrontmatter } from "./markdown-options";
import { agentOptions, commandOptions, skillOptions } from "./option-schemas";
import { renderTemplate } from "./template";

type ProseSchema = typeof skillOptions | typeof agentOptions | typeof commandOptions;
type Bodies = Record<BoxName, Piece[]>;

/** Lets a Markdown part with no description pass the check that `define*` options get. */
const NO_DESCRIPTION = "(none)";

function forEachBox(pieces: (box: BoxName) => Piece[]): Bodies {
  return Object.fromEntries(BOX_NAMES.map((box) => [box, pieces(box)])) as Bodies;
}

async function markdownBody(
  { tree, diagnostics }: Loading,
  file: string,
  { body, bodyLine }: MarkdownFile,
): Promise<Bodies | undefined> {
  if (!/\.hbs$/i.test(file)) return forEachBox(() => [{ kind: "raw", text: body }]);
  try {
    return await renderTemplate(tree, { file, text: body, firstLine: bodyLine });
  } catch (thrown) {
    if (!(thrown instanceof DiagnosticError)) throw thrown;
    diagnostics.push(...thrown.diagnostics);
    return undefined;
  }
}

/** Takes `name` out of the frontmatter, and catches slips in the keys that decide what ships where. */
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

async function loadProse<Schema extends ProseSchema>(
  loading: Loading,
  source: PartSource,
  schema: Schema,
): Promise<{ part: Omit<ProsePart, "kind">; options: z.output<Schema> } | undefined> {
  const { tree, diagnostics } = loading;
  const { kind, code, markdown: markdownFile } = source;
  const fromCode = code ? codeOptions(loading, code, kind) : {};
  // With a body in the code, a Markdown file beside it is only something that the code may import.
  const file = fromCode?.body ? undefined : markdownFile;
  const markdown = file ? collecting(diagnostics, () => readMarkdown(tree.read(file), file)) : undefined;
  if (!fromCode || (file && !markdown)) return undefined;

  const { options: fromMarkdown, rest } = splitFrontmatter(kind, markdown?.frontmatter ?? {});
  const frontmatter = markdown ? reviewKeys(loading, source, rest, markdown) : {};
  const origin: Origin = code
    ? originOf(loading, code)
    : { file: mainFile(source), lineOf: ([key]) => markdown?.keyLines[String(key)] };
  const given = { ...(code ? {} : { description: NO_DESCRIPTION }), ...fromMarkdown, ...fromCode };
  const options = checkOptions<ProseSchema>(schema, given, origin, diagnostics);
  const bodyFromFile = file && markdown && (await markdownBody(loading, file, markdown));
  if (!options || (file && !bodyFromFile)) return undefined;

  const piecesFor = (box: BoxName): Piece[] => {
    const text = options.body?.[box] ?? "";
    return typeof text === "string" ? [text] : text.pieces;
  };
  const body = bodyFromFile || forEachBox(piecesFor);
  if (!bodyFromFile && !options.body) {
    const sibling = kind === "skill" ? "SKILL.md" : `${source.name.split("/").at(-1)}.md`;
    diagnostics.push(
      error("body-missing", `The ${kind} ${source.name} has no text.`, `Add body, or put ${sibling} beside it.`, {
        file: code,
      }),
    );
  } else if (!bodyFromFile && BOX_NAMES.some((box) => JSON.stringify(body[box]).length > LIMITS.markdownBytes)) {
    const message = `The body of ${source.name} is over the limit of 1 MB.`;
    diagnostics.push(error("markdown-too-large", message, "Move detail into side files.", { file: code }));
  }
  const description = given.description === NO_DESCRIPTION ? "" : options.description;
  const part = {
    ...commonFields(source, options),
    description,
    body,
    frontmatter,
    arguments: ("arguments" in options && options.arguments) || [],
  };
  return { part, options: options as z.output<Schema> };
}

export async function loadSkill(loading: Loading, source: PartSource): Promise<Skill | undefined> {
  const { folder = "", scripts = [], code, markdown } = source;
  const ownFiles = [code, markdown, ...scripts];
  // Helpers of the code and partials of the template are source; anything else travels.
  const travels = (relative: string): boolean =>
    !ownFiles.includes(`${folder}/${relative}`) &&
    !/^(scripts\/)?(_[^/]*\.([cm]?ts|hbs)|[^/]*\.test\.[cm]?ts)$/.test(relative);
  const files = loading.tree.shipFolder(folder, travels);
  const loaded = await loadProse(loading, source, skillOptions);
  if (!loaded) return undefined;
  const { whenToUse, invocation = "both", allowedTools, evals } = loaded.options;
  const names = scripts.map((file) => file.slice(file.lastIndexOf("/") + 1).replace(CODE_EXTENSION, ""));
  const scriptPaths = Object.fromEntries(names.map((name) => [name, `scripts/${name}.cjs`]));
  return { kind: "skill", ...loaded.part, whenToUse, invocation, allowedTools, evals, files, scripts: scriptPaths };
}

export async function loadAgent(loading: Loading, source: PartSource): Promise<Agent | undefined> {
  const loaded = await loadProse(loading, source, agentOptions);
  return loaded && { kind: "agent", ...loaded.part, tools: loaded.options.tools };
}

export async function loadCommand(loading: Loading, source: PartSource): Promise<Command | undefined> {
  const loaded = await loadProse(loading, source, commandOptions);
  return loaded && { kind: "command", ...loaded.part };
}
