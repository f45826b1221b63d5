export const MANIFEST = "package.json";
export const EXTENSION = "extension.mjs";
/** Pi does not read it. The extension does, and registers each server. */
export const SERVERS_FILE = "mcp.json";

/** What the build tells the extension. */
export interface ExtensionData {
  hasBins: boolean;
  hasServers: boolean;
  /** For the system prompt. */
  standingText: string;
}

/** Pi 1.10.0 refuses any other character in a server's name. */
export function serverName(name: string): string {
  return name.replace(/[^\w-]/g, "_");
}
