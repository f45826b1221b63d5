import { md, type Placeholder, type ProsePart } from "@hostpack/core";
import type { MarkdownDialect } from "@hostpack/host-kit";
import { claudePartName } from "./part-name";
import { CLAUDE_TOOLS } from "./tool-names";

const ARGUMENT = /(\\?)\$(?:ARGUMENTS\[(\d+)\]|(ARGUMENTS\b|[a-z_]\w*|\d+))/gi;

/** `$1` is left alone unless the part names its arguments: in most texts it belongs to a script or a price. */
function splitArguments(text: string, { arguments: names }: ProsePart): (string | Placeholder)[] {
  const pieces: (string | Placeholder)[] = [];
  let start = 0;
  for (const { 0: whole, 1: backslash, 2: position, 3: word = "", index } of text.matchAll(ARGUMENT)) {
    const name = names.includes(word) ? word : names[Number(position ?? word)];
    const numbered = position && `<argument ${Number(position) + 1} of those that the user gave>`;
    const piece = name || word === "ARGUMENTS" ? md.argument(name) : numbered;
    if (!piece) continue;
    pieces.push(text.slice(start, index), backslash ? whole.slice(1) : piece);
    start = index + whole.length;
  }
  return [...pieces, text.slice(start)];
}

/** Claude Code 2.1.358. */
export const CLAUDE_MARKDOWN: MarkdownDialect = {
  folders: { root: "CLAUDE_PLUGIN_ROOT", skill: "CLAUDE_SKILL_DIR", project: "CLAUDE_PROJECT_DIR" },
  partName: claudePartName,
  arguments: splitArguments,
  tools: {
    ...CLAUDE_TOOLS,
    shell: [...CLAUDE_TOOLS.shell, "BashOutput", "KillShell", "KillBash"],
    read: [...CLAUDE_TOOLS.read, "NotebookRead"],
    search: [...CLAUDE_TOOLS.search, "LS"],
  },
  toolWording: {
    Bash: "shell",
    Read: "file-reading",
    Write: "file-writing",
    Edit: "file-editing",
    MultiEdit: "file-editing",
    NotebookEdit: "file-editing",
    Glob: "file-finding",
    Grep: "text-search",
    WebFetch: "web-fetching",
    WebSearch: "web-search",
    Skill: "skill-loading",
    Agent: "subagent",
    Task: "subagent",
    AskUserQuestion: "question",
    TodoWrite: "planning",
    TaskCreate: "planning",
    TaskGet: "planning",
    TaskList: "planning",
    TaskUpdate: "planning",
    EnterPlanMode: "planning",
    ExitPlanMode: "planning",
  },
};
