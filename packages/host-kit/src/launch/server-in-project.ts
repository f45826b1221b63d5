import { emulated } from "@hostpack/core";
import type { Packing, SupportSubject } from "../packing/packing";
import { mapValues, type OtherServer } from "../packing/servers";

type LocalServer = Extract<OtherServer, { command: string }>;

const STARTER = "server/in-project.cjs";
/** No host fills this in or objects to it. */
const ROOT = "@plugin-root@";

const STARTER_SCRIPT = String.raw`// Made by hostpack. Starts an MCP server in the folder in which its host runs, where the host would use the plugin's.
const { spawn } = require("node:child_process");
const fs = require("node:fs");
const path = require("node:path");

const root = path.dirname(__dirname);
const withRoot = (text) => text.split("${ROOT}").join(root);

function realFolder(folder) {
  try {
    const real = fs.realpathSync(folder);
    return real === root || real === path.dirname(real) ? undefined : real;
  } catch {
    return undefined;
  }
}

const cwd = realFolder("/proc/" + process.ppid + "/cwd") ?? realFolder(process.env.PWD);
if (!cwd) console.error("The project's folder is unknown, so this server starts in the plugin's.");
const env = Object.fromEntries(Object.entries(process.env).map(([name, value]) => [name, withRoot(value)]));
const options = { cwd, env: { ...env, PWD: cwd ?? root }, stdio: "inherit", windowsHide: true };
const [command, ...args] = process.argv.slice(2).map(withRoot);

// On Windows npx and its like are batch files, which only cmd.exe starts. Each of the two reads the arguments once.
const escaped = (text) => text.replace(/[()[\]%!^"<>&|;, *?]/g, "^$&");
const quoted = (text) => '"' + text.replace(/(\\*)("|$)/g, (_, slashes, quote) => slashes + slashes + (quote && '\\"')) + '"';
const folders = /[\\/]/.test(command) ? [""] : (process.env.PATH ?? "").split(path.delimiter);
const candidates = folders.flatMap((folder) => [".exe", ".cmd", ".bat"].map((end) => path.join(folder, command + end)));
const isBatch = process.platform === "win32" && /\.(cmd|bat)$/i.test(candidates.find(fs.existsSync) ?? command);
const server = isBatch
  ? spawn([escaped(command), ...args.map((arg) => escaped(escaped(quoted(arg))))].join(" "), { ...options, shell: true })
  : spawn(command, args, options);

for (const signal of ["SIGINT", "SIGTERM", "SIGHUP"]) process.on(signal, () => server.kill(signal));
server.on("exit", (status) => process.exit(status ?? 1));
server.on("error", ({ message }) => {
  console.error("The server could not be started: " + message);
  process.exit(1);
});
`;

/** For a host that would start this server in the plugin's root: with `cwd: "project"`, a server that starts it there. */
export function startedInProject(server: LocalServer, packing: Packing, subject: SupportSubject): LocalServer {
  if (server.cwd !== "project") return server;
  if (!packing.files.some(({ path }) => path === STARTER)) packing.addText(STARTER, STARTER_SCRIPT);
  const how = "a script starts it in the host's own working folder; on Windows it stays in the plugin's";
  packing.report(subject, emulated(how), { option: "cwd", everyReader: true });
  const marked = (text: string): string => text.replaceAll("${PLUGIN_ROOT}", ROOT);
  return {
    ...server,
    command: "node",
    args: [`\${PLUGIN_ROOT}/${STARTER}`, ...[server.command, ...(server.args ?? [])].map(marked)],
    env: mapValues(server.env, marked) as Record<string, string> | undefined,
  };
}
