/** Copilot CLI 1.0.102's own tools, by kind: first as PascalCase events spell them, then as PermissionRequest does. */
export const COPILOT_TOOLS = {
  shell: ["Bash", "bash", "powershell", "local_shell"],
  edit: ["Edit", "Write", "edit", "create", "apply_patch", "str_replace_editor"],
  read: ["Read", "view", "read", "str_replace_editor"],
  search: ["Grep", "Glob", "grep", "rg", "glob"],
  web: ["WebFetch", "WebSearch", "web_fetch", "web_search"],
  skill: ["skill"],
  agent: ["Agent", "task"],
} as const;

/** These fetch the output of a command that was still running when its own call ended. */
export const OUTPUT_READERS = ["read_bash", "read_powershell"];

/** What the box's own hook adds to the `_meta` of a tool's call. */
export const PROJECT_KEY = "hostpack/projectDir";
export const SESSION_KEY = "hostpack/sessionId";
