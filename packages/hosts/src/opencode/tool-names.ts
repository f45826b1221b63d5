/** The tools of OpenCode 1.19.5 and 2.2.5 together. No name means one thing in one and another in the other. */
export const OPENCODE_TOOLS = {
  shell: ["bash", "shell"],
  edit: ["write", "edit", "apply_patch", "patch"],
  read: ["read"],
  search: ["grep", "glob"],
  web: ["webfetch", "websearch"],
  skill: ["skill"],
  agent: ["task", "subagent"],
};

/** An MCP tool is `<server>_<tool>`, with no other mark. Of its own tools, these too have an underscore. */
export const OWN_UNDERSCORED = /^(plan_(enter|exit)|list_mcp_resource(s|_templates)|read_mcp_resource|opencode_.+)$/;

export function spellName(name: string): string {
  return name.replace(/[^\w-]/g, "_");
}
