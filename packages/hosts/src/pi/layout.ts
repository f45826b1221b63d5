export const MANIFEST = "package.json";
export const EXTENSION = "extension.mjs";
/** Pi does not read it. The extension does, and registers each server. */
export const SERVERS_FILE = "mcp.json";
/** Nor does Pi read these. The extension puts them in the system prompt. */
export const RULES_FOLDER = "lib/hostpack/rules";
/** The extension tells a server its session in this variable. */
export const SESSION_VARIABLE = "HOSTPACK_SESSION_ID";

/** What the build tells the extension. */
export interface ExtensionData {
  hasBins: boolean;
  hasServers: boolean;
  /** Those of the plugin's own server. */
  instructions?: string;
  /** The files of the rules that are always on. */
  rules: string[];
}

/** Pi 1.10.0 refuses any other character in a server's name. */
export function serverName(name: string): string {
  return name.replace(/[^\w-]/g, "_");
}
