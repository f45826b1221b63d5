import { isUtf8 } from "node:buffer";
import {
  type BoxFile,
  type Diagnostic,
  type JsonObject,
  md,
  type Piece,
  type Plugin,
  type ProsePart,
  type Skill,
  warning,
} from "@hostpack/core";
import type { Host } from "../adapter";
import type { LoadedBox } from "../box";
import { FILE_DIR, type MarkdownDialect, ROOT_FROM_SKILL, SKILL_DIR, UNKNOWN_ROOT } from "./dialect";
import { type Folders, folderNotes, folderTranslator, skillFolderIn } from "./folders";
import { nameTranslator, ownTool } from "./names";
import { withPlainToolWords } from "./tool-words";

const MARKDOWN_FILE = /\.(?:md|markdown)$/i;

/** The Markdown of one plugin, on its way from the host that it was written for into one box. */
class Translation {
  readonly diagnostics: Diagnostic[] = [];
  private readonly withNames: ReturnType<typeof nameTranslator>;
  private readonly withFolders: ReturnType<typeof folderTranslator>;

  constructor(
    private readonly plugin: Plugin,
    private readonly box: LoadedBox,
    private readonly speaker: Host,
    private readonly dialect: MarkdownDialect,
  ) {
    this.withNames = nameTranslator(plugin, box, speaker);
    this.withFolders = folderTranslator(plugin, box, dialect);
  }

  private warn(file: string, message: string, fix: string): void {
    this.diagnostics.push(warning("host-syntax", message, fix, { file, boxes: [this.box.name] }));
  }

  private foldersOf({ kind, name }: ProsePart, wasFilled: boolean): Folders {
    const known = wasFilled ? this.box.rootInText?.[kind] : undefined;
    if (kind !== "skill") return { root: known ?? UNKNOWN_ROOT, wasFilled };
    const wording = known ? `${known}/skills/${skillFolderIn(this.box, this.plugin, name)}` : SKILL_DIR;
    return { root: known ?? ROOT_FROM_SKILL, skill: { wording, name }, wasFilled };
  }

  private words(text: string, part?: ProsePart): string {
    return withPlainToolWords(this.withNames(text, !part || part.kind === "skill"), this.speaker);
  }

  /** The model runs a command that holds a path or an argument, since only it can fill those in. */
  private inlineCommand(command: string, part: ProsePart): Piece[] {
    if (!/[$<\n]/.test(command)) return [md.shell(command)];
    const fence = "`".repeat(Math.max(3, ...(command.match(/`+/g) ?? []).map(({ length }) => length + 1)));
    const order = "Run this now, in the project's folder, and use its output here:";
    return this.withArguments(`${order}\n\n${fence}sh\n${command}\n${fence}\n`, part);
  }

  private withArguments(text: string, part: ProsePart): Piece[] {
    return this.dialect.arguments(text, part).map((piece) => (typeof piece === "string" ? md.raw(piece) : piece));
  }

  private body(written: string, part: ProsePart): Piece[] {
    const text = this.withFolders(this.words(written, part), this.foldersOf(part, true));
    const notes = folderNotes(this.plugin, written, text);
    if (notes.some((note) => note.startsWith(UNKNOWN_ROOT))) {
      const message = `The ${part.kind} ${part.name} names the plugin's folder, and ${this.box.readers[0].title} tells no ${part.kind} where that is, so the model has to look for it.`;
      this.warn(part.file, message, "Move what needs the plugin's files into a skill.");
    }
    const pieces: Piece[] = notes.length ? [md.raw(`${notes.join("\n")}\n\n`)] : [];
    if (part.kind !== "skill" && part.kind !== "command") return [...pieces, md.raw(text)];
    let start = 0;
    for (const { command, index, length = 0 } of this.speaker.inlineCommands?.(text) ?? []) {
      pieces.push(...this.withArguments(text.slice(start, index), part), ...this.inlineCommand(command.trim(), part));
      start = index + length;
    }
    return [...pieces, ...this.withArguments(text.slice(start), part)];
  }

  /** A file of `skill`, or else one that belongs to no part. */
  sideFile(file: BoxFile, skill?: Skill): BoxFile {
    if (!MARKDOWN_FILE.test(file.path) || !isUtf8(file.data)) return file;
    const written = Buffer.from(file.data).toString();
    const root = FILE_DIR + "/..".repeat(file.path.split("/").length - 1);
    const folders = skill ? this.foldersOf(skill, false) : { root, wasFilled: false };
    const text = this.withFolders(this.words(written, skill), folders);
    // At the end, since the file may start with frontmatter.
    const notes = folderNotes(this.plugin, written, text).map((note) => `\n${note}\n`);
    return text === written ? file : { ...file, data: Buffer.from(text + notes.join("")) };
  }

  /** A grant in the speaker's own terms matches nothing elsewhere. */
  private frontmatter({ frontmatter }: ProsePart): JsonObject {
    const grants =
      [frontmatter["allowed-tools"] ?? []]
        .flat()
        .join(" ")
        .match(/(?:\([^)]*\)|[^\s,])+/g) ?? [];
    const kept = grants.filter((grant) => !grant.includes("${") && !ownTool(this.plugin, this.speaker, grant));
    return kept.length === grants.length ? frontmatter : { ...frontmatter, "allowed-tools": kept.join(" ") };
  }

  part<Part extends ProsePart>(part: Part): Part {
    if (!MARKDOWN_FILE.test(part.file)) return part;
    const { name } = this.box;
    const pieces = (part.body[name] ?? []).flatMap((piece) =>
      typeof piece === "object" && piece.kind === "raw" ? this.body(piece.text, part) : [piece],
    );
    const skill = part.kind === "skill" ? (part as ProsePart as Skill) : undefined;
    return {
      ...part,
      description: this.words(part.description, part),
      frontmatter: this.frontmatter(part),
      body: { ...part.body, [name]: pieces },
      ...(skill && { files: skill.files.map((file) => this.sideFile(file, skill)) }),
    };
  }
}

/** For `markdownSpeaks`: the plugin with its plain Markdown said as this box's hosts need it, and what could not be. */
export function translateMarkdown(
  plugin: Plugin,
  box: LoadedBox,
  knownHosts: readonly Host[],
): { plugin: Plugin; diagnostics: Diagnostic[] } {
  const speaker = knownHosts.find(({ name }) => name === plugin.markdownSpeaks);
  if (!speaker?.markdown || speaker.box === box.name) return { plugin, diagnostics: [] };
  const translation = new Translation(plugin, box, speaker, speaker.markdown);
  const all = <Part extends ProsePart>(parts: readonly Part[]): Part[] => parts.map((part) => translation.part(part));
  const { skills, agents, commands, rules } = plugin;
  // The README and its like are for people.
  const publicFiles = plugin.publicFiles.map((file) =>
    file.source?.includes("public/") ? translation.sideFile(file) : file,
  );
  return {
    plugin: {
      ...plugin,
      publicFiles,
      skills: all(skills),
      agents: all(agents),
      commands: all(commands),
      rules: all(rules),
    },
    diagnostics: translation.diagnostics,
  };
}
