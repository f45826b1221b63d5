import { spawnSync } from "node:child_process";
import fs from "node:fs";
import path from "node:path";
import { beforeAll, describe, expect, test } from "vitest";
import { buildProject, part, REPOSITORY, runProgram, tempFolder } from "../support/project";
import { GUARDED, NODE_EXE } from "./machines";

// It runs in Windows' own Node, and starts programs as the hosts do there.
const ON_WINDOWS = `
import { spawn, spawnSync } from "node:child_process";
import { once } from "node:events";
import fs from "node:fs";
import path from "node:path";
import { OUTPUT_RECORD, writeOutput } from ${JSON.stringify(path.join(REPOSITORY, "packages/compiler/src/write/write-output"))};

const dist = path.resolve("dist");
process.env.PATH = [path.dirname(process.execPath), path.join(dist, "claude/kit/bin"), process.env.PATH].join(";");
const read = (file) => fs.readFileSync(path.join(dist, file));
function cmd(line, input) {
  const { status, stdout, stderr } = spawnSync(line, { shell: true, input, encoding: "utf8" });
  return { status, stdout, stderr };
}
function guard(box, key) {
  const [handler] = JSON.parse(read(box + "/kit/hooks/hooks.json")).hooks.PreToolUse[0].hooks;
  const line = handler[key].replace(/\\$\\{\\w*PLUGIN_ROOT\\}/g, path.join(dist, box, "kit"));
  const event = { hook_event_name: "PreToolUse", session_id: "s", cwd: process.cwd(), tool_name: "Bash" };
  return ["dir", "forbidden"].map((command) => cmd(line, JSON.stringify({ ...event, tool_input: { command } })));
}
const seen = { codex: guard("codex", "commandWindows"), claude: guard("claude", "command"), bin: cmd('greet "a b"') };

const { command, args } = JSON.parse(read("agent-plugins/kit/mcp.json")).mcpServers.kit;
const server = spawn(command, args, { cwd: path.join(dist, "agent-plugins/kit") });
async function ask(method, params) {
  server.stdin.write(JSON.stringify({ jsonrpc: "2.0", id: 1, method, params }) + "\\n");
  return JSON.parse((await once(server.stdout, "data"))[0]).result;
}
await ask("initialize", { protocolVersion: "2025-11-25", capabilities: {}, clientInfo: { name: "copilot-cli", version: "1" } });
seen.tool = await ask("tools/call", { name: "ping", arguments: {} });

const kept = JSON.parse(read(OUTPUT_RECORD)).files.filter((file) => !file.startsWith("codex/"));
const files = kept.map((file) => ({ path: file, data: read(file) }));
const build = (file) => writeOutput(dist, [...files, { path: file, data: Buffer.from("new") }]);
// Wine, unlike Windows, moves the folders above a server's own. It then cannot remove them.
seen.builds = [build("codex/first.txt")];
process.chdir(dist);
try { fs.renameSync(dist, dist + "-moved"); } catch ({ code }) { seen.move = code; }
seen.builds.push(build("new/a.txt"), build("new/a.txt"));
process.chdir("..");
seen.toolAfter = await ask("tools/call", { name: "ping", arguments: {} });
server.kill();
fs.writeFileSync("seen.json", JSON.stringify(seen));
`;

describe("under Wine", () => {
  let seen: Record<string, unknown>;
  let project: string;

  beforeAll(async () => {
    ({ dir: project } = await buildProject({
      ...GUARDED,
      "tools/ping.ts": part("Tool", 'description: "Answers.", effect: "read-only", run: () => process.platform'),
      "bin/greet.ts": "console.log(JSON.stringify(process.argv.slice(2))); process.exitCode = 3;",
    }));
    const esbuild = path.join(REPOSITORY, "packages/compiler/node_modules/.bin/esbuild");
    const banner =
      '--banner:js=import { createRequire as $r } from "node:module"; const require = $r(import.meta.url);';
    const flags = [
      "--bundle",
      "--main-fields=module,main",
      "--platform=node",
      "--format=esm",
      "--outfile=on-windows.mjs",
      banner,
    ];
    expect(await runProgram(esbuild, flags, { cwd: project, input: ON_WINDOWS })).toMatchObject({ code: 0 });

    const home = tempFolder();
    // Wine 8 says that it is Windows 7, and would offer to download .NET and a browser.
    const env = {
      PATH: "/usr/bin:/bin",
      HOME: home,
      LANG: "C.UTF-8",
      WINEDEBUG: "-all",
      NODE_SKIP_PLATFORM_CHECK: "1",
      WINEDLLOVERRIDES: "mscoree,mshtml=",
    };
    // Node for Windows cannot write to a Unix pipe.
    const log = path.join(home, "log");
    const output = fs.openSync(log, "w");
    const { status } = spawnSync("wine", [NODE_EXE, "on-windows.mjs"], {
      cwd: project,
      env,
      stdio: ["ignore", output, output],
      timeout: 500_000,
    });
    spawnSync("wineserver", ["--kill"], { env });
    expect(status, fs.readFileSync(log, "utf8")).toBe(0);
    seen = JSON.parse(fs.readFileSync(path.join(project, "seen.json"), "utf8"));
  });

  test.each(["codex", "claude"])("the %s box's guard runs in cmd", (box) => {
    expect(seen[box]).toMatchObject([
      { status: 0, stdout: "" },
      { status: 2, stderr: expect.stringContaining("NOT-THAT é") },
    ]);
  });

  test("a bin runs by its name, with its arguments and its exit code", () => {
    expect(seen.bin).toMatchObject({ status: 3, stdout: '["a b"]\n' });
  });

  test("the server answers, before and after a build that cannot move the folder it runs in", () => {
    const answer = { content: [{ text: "win32" }] };
    expect(seen).toMatchObject({ tool: answer, move: "EBUSY", builds: [true, true, false], toolAfter: answer });
    expect(fs.readFileSync(path.join(project, "dist/new/a.txt"), "utf8")).toBe("new");
    expect(fs.existsSync(path.join(project, "dist/codex"))).toBe(false);
  });
});
