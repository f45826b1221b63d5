/** Copilot CLI 1.0.102's own tools, by kind: first as PascalCase events spell them, then as PermissionRequest does. */
export const COPILOT_TOOLS = {
  shell: ["Bash", "bash", "powershell"],
  edit: ["Edit", "Write", "edit", "create", "apply_patch"],
  read: ["Read", "view", "read"],
  search: ["Grep", "Glob", "grep", "rg", "glob"],
  web: ["WebFetch", "WebSearch", "web_fetch", "web_search"],
  skill: ["skill"],
  agent: ["Agent", "task"],
} as const;
