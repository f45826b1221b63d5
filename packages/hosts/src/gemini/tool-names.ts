/** Gemini CLI 0.72.0's own tools, by kind. */
export const GEMINI_TOOLS = {
  shell: ["run_shell_command"],
  edit: ["write_file", "replace"],
  read: ["read_file"],
  search: ["grep_search", "glob", "list_directory"],
  web: ["web_fetch", "google_web_search"],
  skill: ["activate_skill"],
  agent: ["invoke_agent"],
} as const;

/** It fetches the output of a command that runs in the background. */
export const OUTPUT_READER = "read_background_output";

/** The only way in which a subagent can finish. */
export const FINISH_TOOL = "complete_task";
