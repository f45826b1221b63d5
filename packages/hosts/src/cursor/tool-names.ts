/** As the hooks of SDK 1.5.3 spell them. `Task` is from Cursor's docs. An MCP tool is `MCP:<tool>`. */
export const CURSOR_TOOLS = {
  shell: ["Shell"],
  edit: ["Write", "Delete"],
  read: ["Read"],
  search: ["Grep", "List"],
  agent: ["Task"],
} as const;

export const MCP_PREFIX = "MCP:";
