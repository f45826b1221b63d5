import { type Diagnostic, error, note } from "@hostpack/core";
import type { ListedPlugin } from "@hostpack/host-kit";
import type { FoundServer } from "@hostpack/host-kit/read";
import { shellQuoted } from "../cli/output";
import { installedFiles } from "./findings";
import type { LocalHost } from "./local-host";
import { converse, type Launch, ProgramFailure } from "./run-program";

export interface ServerReport {
  name: string;
  status: "started" | "failed" | "not-checked";
  /** How many tools it listed. */
  tools?: number;
}

const PLACEHOLDER = /\$\{([^}:]+)(?::-([^}]*))?\}/g;
const HANDSHAKE = [
  {
    id: 1,
    method: "initialize",
    params: { protocolVersion: "2025-06-18", capabilities: {}, clientInfo: { name: "hostpack-doctor", version: "1" } },
  },
  { method: "notifications/initialized" },
  { id: 2, method: "tools/list" },
].map((message) => ({ jsonrpc: "2.0", ...message }));

/** Starts a server and asks it for its tools. Throws a `ProgramFailure` when it does not answer. */
export async function listTools(launch: Launch): Promise<unknown[]> {
  try {
    return [Object(await converse(launch, HANDSHAKE)).tools ?? []].flat();
  } catch (thrown) {
    // It has started, and offers something other than tools.
    if (thrown instanceof ProgramFailure && /^answered with an error: Method not found/i.test(thrown.message))
      return [];
    throw thrown;
  }
}

/** As the host would start it; or a placeholder of its command that only the host can fill, such as a stored setting. */
function launchOf(host: LocalHost, listed: ListedPlugin, server: FoundServer): Launch | { unfilled: string } {
  const folders = { root: listed.folder ?? "", data: host.dataFolder(listed), project: process.cwd() };
  const { command, cwd, env, placeholders } = host.installer.serverLaunch(server, {
    ...folders,
    program: host.program,
  });
  const unfilled: string[] = [];
  const fill = (text: string): string =>
    text.replace(PLACEHOLDER, (whole, name: string, fallback?: string) => {
      const value = placeholders ? (placeholders[name] ?? fallback) : whole;
      if (value === undefined) unfilled.push(whole);
      return value ?? "";
    });
  const [program = "", ...args] = [...(command ?? [fill(server.command ?? "")]), ...server.args.map(fill)];
  if (unfilled[0]) return { unfilled: unfilled[0] };
  const own = Object.entries(Object(server.value.env)).map(([name, value]) => [name, fill(String(value))]);
  return { program, args, cwd, env: { ...env, ...Object.fromEntries(own) }, timeoutSeconds: host.timeoutSeconds };
}

async function checkServer(
  host: LocalHost,
  listed: ListedPlugin,
  server: FoundServer,
  diagnostics: Diagnostic[],
): Promise<ServerReport> {
  const { name } = server;
  const subject = `The server ${name} of ${listed.name}`;
  const launch = server.url === undefined ? launchOf(host, listed, server) : undefined;
  if (!launch || "unfilled" in launch) {
    const cause = launch ? `its command needs ${launch.unfilled}` : "it is remote";
    diagnostics.push(note("server-unchecked", `${subject} was not tried: ${cause}.`, `See /mcp in ${host.title}.`));
    return { name, status: "not-checked" };
  }
  try {
    return { name, status: "started", tools: (await listTools(launch)).length };
  } catch (thrown) {
    if (!(thrown instanceof ProgramFailure)) throw thrown;
    const command = [launch.program, ...launch.args].map(shellQuoted).join(" ");
    diagnostics.push(error("server-failed", `${subject} ${thrown.message}`, `Try it in ${launch.cwd}: ${command}`));
    return { name, status: "failed" };
  }
}

/** Starts each local server of the installed copy, and asks it for its tools. No tool is called. */
export async function checkServers(
  host: LocalHost,
  listed: ListedPlugin,
  diagnostics: Diagnostic[],
): Promise<ServerReport[]> {
  const servers = host.reader?.read({ name: listed.name, files: installedFiles(host, listed) })?.servers ?? [];
  const reports: ServerReport[] = [];
  for (const server of servers) reports.push(await checkServer(host, listed, server, diagnostics));
  return reports;
}
