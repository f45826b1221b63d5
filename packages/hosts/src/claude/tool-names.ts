/** Claude Code 2.1.358's own tools, by kind. Monitor runs a shell command too. */
export const CLAUDE_TOOLS = {
  shell: ["Bash", "PowerShell", "Monitor"],
  edit: ["Edit", "Write", "MultiEdit", "NotebookEdit"],
  read: ["Read"],
  search: ["Grep", "Glob"],
  web: ["WebFetch", "WebSearch"],
  skill: ["Skill"],
  agent: ["Agent", "Task"],
} as const;
