export const TOOL_KINDS = ["shell", "edit", "read", "search", "web", "skill", "agent", "mcp", "other"] as const;

/**
 * What a host's tool does, whatever the host calls it.
 * @example const guarded: ToolKind[] = ["shell", "edit"];
 */
export type ToolKind = (typeof TOOL_KINDS)[number];

interface FieldsByKind {
  shell: { command: string };
  /** `paths` are absolute, and name every file of a patch. A file that is reached through a link is there under both names. */
  edit: { paths: string[] };
  read: { paths: string[] };
  /** `paths` are the files and folders that it searches, and `glob` picks among the files in those. */
  search: { pattern: string | undefined; paths: string[]; glob: string | undefined };
  web: { url: string | undefined; query: string | undefined };
  skill: { skill: string | undefined };
  agent: { agent: string | undefined; prompt: string | undefined };
  mcp: { server: string; tool: string };
  other: unknown;
}

/**
 * A call that the model makes, as a codec describes it. Check `kind` to reach its fields; `name` and `input` are the host's own.
 * @example if (tool.kind === "shell" && tool.command.includes("--force")) return { deny: "No forced commands." };
 */
export type ToolCall<Kind extends ToolKind = ToolKind> = {
  [K in Kind]: { kind: K; name: string; input: Record<string, unknown> } & FieldsByKind[K];
}[Kind];

/**
 * What an edit does to one file.
 * @example const leaks = tool.changes.filter(({ added }) => added.includes("PRIVATE KEY"));
 */
export interface FileChange {
  /** Absolute. After a move, the new name. */
  path: string;
  op: "add" | "update" | "delete" | "move";
  /** The old name of a file that is moved. */
  from?: string;
  /** The text that the edit puts in. Several pieces are joined by line ends. */
  added: string;
  /** The text that it takes out. For a whole file that is known only before the edit, unless the host reports it. */
  removed: string;
}

interface WithChanges {
  /** What the edit does to each file. It is never empty: reading it throws when the edit cannot be understood. */
  readonly changes: FileChange[];
}

/**
 * A call that the model makes. Check `kind` to reach its fields; `name` and `input` are the host's own.
 * @example if (tool.kind === "shell" && tool.command.includes("--force")) return { deny: "No forced commands." };
 */
export type HookToolCall<Kind extends ToolKind = ToolKind> = {
  [K in Kind]: K extends "edit" ? ToolCall<K> & WithChanges : ToolCall<K>;
}[Kind];
