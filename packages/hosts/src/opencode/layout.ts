// What the build writes into a box, and the entry module reads.

export const MANIFEST = "package.json";
/** Given a folder, 2.2.5 tries `./server` before `main`. Under any other name it would import the MCP server. */
export const ENTRY_MODULE = "server.js";
/** In the form of Claude Code's `.mcp.json`. */
export const SERVERS_FILE = "opencode-servers.json";
export const RUNTIME_FOLDER = "lib/hostpack/bun";
/** It is empty, and takes the place of a project's own, whose `preload` would run inside the plugin's code. */
export const BUN_CONFIG = `${RUNTIME_FOLDER}/bunfig.toml`;
export const PROJECT_VARIABLE = "HOSTPACK_PROJECT_DIR";
export const NO_QUESTIONS_VARIABLE = "HOSTPACK_NO_QUESTIONS";

/** The server's: a folder with a file for each caller, which holds the id of the user's session. */
export const CALLERS_VARIABLE = "HOSTPACK_CALLERS_DIR";
/** Where 2.2.5 names the caller, in a call's `_meta`. */
export const CALLER_KEY = "ai.opencode/sessionID";
export const UNNAMED_CALLER = "current";

// The entry module fills these in. OpenCode's own templates have no escape, so a command's text is not made one.
export const ROOT_SLOT = "<hostpack:root>";
export const ARGUMENT_SLOT = /<hostpack:argument(?:s| (\d+))>/g;

export function argumentSlot(index?: number): string {
  return index === undefined ? "<hostpack:arguments>" : `<hostpack:argument ${index}>`;
}

export interface ListedPart {
  /** With the plugin's prefix. */
  id: string;
  description: string;
  /** A Markdown file, from the plugin's root. */
  file: string;
}

export interface ListedSkill extends ListedPart {
  invocation: "model" | "user" | "both";
}

export interface ListedAgent extends ListedPart {
  model?: string;
  /** The only tools that it may use. A name may end in `*`. */
  tools?: string[];
}

/** OpenCode finds no part by its folder, so the entry module registers each of these. */
export interface BoxContents {
  skills: ListedSkill[];
  agents: ListedAgent[];
  commands: ListedPart[];
  /** The files of the rules that are always on. */
  rules: string[];
  /** The plugin's own server, with its tools as OpenCode names them. */
  server?: { name: string; tools: string[] };
  hasServers: boolean;
  toolsNeedSession: boolean;
  /** The events whose hooks may read the transcript. */
  readsTranscript: string[];
}

/** What the codec answers, and the entry module carries out. */
export interface Answer {
  deny?: string;
  ask?: string;
  allow?: true;
  rewrite?: Record<string, unknown>;
  replaceOutput?: string;
  keepGoing?: string;
  context?: string;
  message?: string;
}
