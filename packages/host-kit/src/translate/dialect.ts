import type { Placeholder, Plugin, ProsePart, Reference, ToolKind } from "@hostpack/core";

/** How Markdown that was written for one host says what the other hosts say differently. Patterns need the `g` flag. */
export interface MarkdownDialect {
  /** Each folder's variable, by its name. The host fills in `${NAME}` in a part's own text, and nowhere else. */
  folders: { root: string; skill: string; project: string };
  /** Its spelling of one of the plugin's skills, agents or commands, without the slash that a user types. */
  partName(plugin: Plugin, reference: Reference): string;
  /** Finds what stands for the user's arguments. */
  arguments(text: string, part: ProsePart): (string | Placeholder)[];
  /** What it calls its own tools of each kind. */
  tools: Partial<Record<ToolKind, readonly string[]>>;
  /** What to call each of its own tools before the word "tool", where that tool has another name. */
  toolWording: Readonly<Record<string, string>>;
}

/** In a text whose host tells the model where the file is, and fills in nothing. */
export const SKILL_DIR = "<skill-dir>";
/** The plugin's root, from a part that lies two folders below it. */
export const ROOT_FROM_SKILL = `${SKILL_DIR}/../..`;
/** In a file that belongs to no part, which the model opens by its path. */
export const FILE_DIR = "<file-dir>";
export const PROJECT_DIR = "<project-dir>";
/** In a text that cannot know where the plugin is. */
export const UNKNOWN_ROOT = "<plugin-dir>";
