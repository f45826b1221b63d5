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
 * A call that the model makes. Check `kind` to reach its fields; `name` and `input` are the host's own.
 * @example if (tool.kind === "shell" && tool.command.includes("--force")) return { deny: "No forced commands." };
 */
export type ToolCall<Kind extends ToolKind = ToolKind> = {
  [K in Kind]: { kind: K; name: string; input: Record<string, unknown> } & FieldsByKind[K];
}[Kind];
