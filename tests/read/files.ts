/** A plugin in memory: text and bytes as they are, anything else as JSON. A shebang sets the exec bit. */
export function filesOf(contents, extra = {}) {
  const files = Object.entries(contents)
    .filter(([, content]) => content !== undefined)
    .map(([path, content]) => {
      const data = Buffer.from(
        typeof content === "string" || content instanceof Uint8Array ? content : JSON.stringify(content, null, 2),
      );
      return { path, data, executable: data.subarray(0, 2).toString() === "#!" };
    });
  return { name: "folder", files, ...extra };
}

export const skill = (name, extra = "", body = "Body\n") =>
  `---\nname: ${name}\ndescription: Use when asked about ${name}.\n${extra}---\n${body}`;
export const hooks = (event, handler, matcher?) => ({
  hooks: { [event]: [{ matcher, hooks: [{ type: "command", ...handler }] }] },
});
export const PLUGIN_SCHEMA = "https://agent-plugins.org/schemas/1.0.0/plugin.schema.json";
export const MCP_SCHEMA = "https://agent-plugins.org/schemas/1.0.0/mcp.schema.json";
