import { readFileSync } from "node:fs";
import { homedir } from "node:os";
import { join } from "node:path";
import { HOME_DATA_FOLDER } from "@hostpack/core";
import type { EntryBox } from "@hostpack/host-kit/runtime";
import { SERVERS_FILE, SESSION_VARIABLE, serverName } from "../layout";
import { type Context, type Pi, tell } from "./api";

interface Server {
  command?: string;
  args?: string[];
  env?: Record<string, string>;
  url?: string;
  headers?: Record<string, string>;
}

function toConfig(server: Server, folders: Record<string, string>, forNode: Record<string, string>): object {
  const fill = (text: string): string =>
    text.replace(/\$\{(\w+)(?::-([^}]*))?\}/g, (_all, name: string, fallback?: string) => {
      const value = folders[name] ?? (process.env[name] || fallback);
      if (value === undefined) throw new Error(`it needs the environment variable ${name}`);
      return value;
    });
  // In these values Pi 1.10.0 fills in $NAME, and runs what follows a leading "!".
  const literal = (values: Record<string, string> = {}): Record<string, string> =>
    Object.fromEntries(Object.entries(values).map(([key, text]) => [key, fill(text).replace(/^!|\$/g, "$$$&")]));
  const { command = "", args = [], env, url, headers } = server;
  if (url) return { url: fill(url), headers: literal(headers) };
  const isNode = command === "node";
  return {
    command: isNode ? process.execPath : fill(command),
    args: args.map(fill),
    env: { ...(isNode && forNode), ...literal(env) },
  };
}

/** A server that cannot be registered, as when another plugin has its name, is reported and stops nothing else. */
export function registerServers(
  pi: Pi,
  context: Context,
  { plugin, root }: EntryBox,
  asRuntime: Record<string, string>,
): void {
  // Pi starts a server anew for each session.
  const forNode = { ...asRuntime, [SESSION_VARIABLE]: context.sessionManager.getSessionId() };
  const folders = { PLUGIN_ROOT: root, PLUGIN_DATA: join(homedir(), HOME_DATA_FOLDER, plugin) };
  const attempt = (what: string, work: () => void): void => {
    try {
      work();
    } catch (thrown) {
      tell(pi, context, plugin, `${what} of ${plugin} did not start: ${(thrown as Error).message}`);
    }
  };
  attempt("The MCP servers", () => {
    const { mcpServers } = JSON.parse(readFileSync(join(root, SERVERS_FILE), "utf8"));
    for (const [name, server] of Object.entries<Server>(mcpServers)) {
      attempt(`The MCP server ${name}`, () =>
        // With any other exposure, the model reaches a tool only through a script or a search.
        pi.registerMcpServer(serverName(name), { ...toConfig(server, folders, forNode), exposure: "direct" }),
      );
    }
  });
}
