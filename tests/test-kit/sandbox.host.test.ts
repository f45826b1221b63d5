import { execFileSync, spawn } from "node:child_process";
import { once } from "node:events";
import { existsSync, readdirSync, readFileSync } from "node:fs";
import { createServer } from "node:http";
import { dirname, join } from "node:path";
import { text } from "node:stream/consumers";
import { fileURLToPath } from "node:url";
import { afterEach, describe, expect, onTestFinished, test, vi } from "vitest";
import { createHostSandbox, runInHost, step } from "../../packages/testing/src/index";
import { factsOf } from "../support/hosts";
import { FIXTURE_HOSTS, tempFolder, writeDist } from "./fixture";

const dist = writeDist({ withHooks: false });

afterEach(() => vi.unstubAllEnvs());

async function listen(handler) {
  const server = createServer(handler).listen(0, "127.0.0.1");
  onTestFinished(() => void server.close());
  await once(server, "listening");
  return `127.0.0.1:${server.address().port}`;
}

/** Serves the repositories under `root` through git's own CGI program. */
function serveGit(root) {
  return listen(async (request, response) => {
    const [path, query = ""] = request.url.split("?");
    const backend = spawn("git", ["http-backend"], {
      env: {
        PATH: process.env.PATH,
        GIT_PROJECT_ROOT: root,
        GIT_HTTP_EXPORT_ALL: "1",
        PATH_INFO: path,
        QUERY_STRING: query,
        REQUEST_METHOD: request.method,
        CONTENT_TYPE: request.headers["content-type"],
        HTTP_CONTENT_ENCODING: request.headers["content-encoding"],
      },
    });
    request.pipe(backend.stdin);
    const answer = Buffer.concat(await backend.stdout.toArray());
    const end = answer.indexOf("\r\n\r\n");
    const headers = answer.subarray(0, end).toString().split("\r\n");
    response.writeHead(200, Object.fromEntries(headers.map((line) => line.split(": ")))).end(answer.subarray(end + 4));
  });
}

/** A command that leaves a process behind in a session of its own, and writes down its id. */
function leaveStray(pidFile) {
  const options = `{ detached: true, stdio: "ignore" }`;
  return `node -e 'const c = child_process.spawn("sleep", ["600"], ${options}); c.unref(); fs.writeFileSync("${pidFile}", String(c.pid))'`;
}

function isAlive(pid) {
  try {
    process.kill(Number(pid), 0);
    return !/\) Z /.test(existsSync("/proc") ? readFileSync(`/proc/${pid}/stat`, "utf8") : "");
  } catch {
    return false;
  }
}

describe.each(FIXTURE_HOSTS)("%s", (host) => {
  test("installs from git on loopback, runs, updates and runs again", async () => {
    const sandbox = await createHostSandbox(host);
    onTestFinished(() => sandbox.dispose());
    const repository = join(tempFolder(), "kit.git");
    const publish = (version) => {
      writeDist({ dist: repository, version, withHooks: false });
      for (const args of [["init"], ["add", "."], ["commit", "-m", version]]) {
        execFileSync("git", args, { cwd: repository, env: sandbox.env, stdio: "pipe" });
      }
    };
    const exec = async (commands) => {
      for (const args of commands) expect(await sandbox.exec(args)).toMatchObject({ exitCode: 0 });
    };
    const steps = [step.skill("hello"), step.tool("stamp", {}, { expect: "ok" })];

    publish("1.0.0");
    const source = `http://${await serveGit(dirname(repository))}/kit.git`;
    await exec(factsOf(host).installCommands({ source, marketplace: "kit", plugin: "kit" }));
    expect((await sandbox.run({ steps })).steps[0].text).toContain("SKILL-BODY of kit 1.0.0");

    publish("1.1.0");
    await exec(factsOf(host).updateCommands({ source, marketplace: "kit", plugin: "kit" }));
    expect((await sandbox.run({ steps })).steps[0].text).toContain("SKILL-BODY of kit 1.1.0");
    expect((await sandbox.exec(["--version"])).stdout).toContain(factsOf(host).testedVersion);

    await sandbox.dispose();
    await expect(sandbox.exec(["--version"])).rejects.toThrow("disposed");
  });

  test("inherits nothing, refuses the network and leaves nothing behind", async () => {
    const authorsHome = tempFolder();
    vi.stubEnv("HOME", authorsHome);
    vi.stubEnv("AUTHORS_VARIABLE", "must-not-leak");
    let hits = 0;
    const address = await listen((_, response) => response.end(String(++hits)));
    const run = await runInHost({
      host,
      dist,
      env: { GIVEN: "on-purpose" },
      steps: [
        step.shell("env > env.txt"),
        // Without the exemption for loopback, our own server stands in for one outside.
        step.shell(`for s in http https; do no_proxy= NO_PROXY= git ls-remote $s://${address}/x; done`, {
          expect: "failed",
        }),
        step.shell(leaveStray("stray.pid"), { expect: "ok" }),
      ],
    });
    const root = dirname(run.project);
    expect(run.files["env.txt"]).toContain(`HOME=${root}/home\n`);
    expect(run.files["env.txt"]).toContain("GIVEN=on-purpose");
    expect(run.files["env.txt"]).not.toContain("must-not-leak");
    expect(run.refused).toEqual(expect.arrayContaining([address, expect.stringContaining(`http://${address}/x`)]));
    expect(hits).toBe(0);
    await expect.poll(() => isAlive(run.files["stray.pid"])).toBe(false);
    expect(run.files["stray.pid"]).toMatch(/^\d+$/);
    expect(existsSync(root)).toBe(false);
    expect(readdirSync(authorsHome)).toEqual([]);
  });
});

// Side by side, since each mostly waits.
describe.concurrent("a command that hangs", () => {
  test.for(FIXTURE_HOSTS)("in %s is ended, and the error says where", async (host, { expect }) => {
    const steps = [step.shell("echo $$ > shell.pid; sleep 600")];
    const timeout = 25_000;
    const error = await runInHost({ host, dist, steps, timeout }).catch((caught) => caught);
    expect(error.message).toContain(`was stopped after ${timeout} ms, during the step shell "echo $$`);
    expect(error.run.files["shell.pid"]).toMatch(/^\d+\n$/);
    await expect.poll(() => isAlive(error.run.files["shell.pid"].trim())).toBe(false);
    expect(existsSync(error.run.project)).toBe(false);
  });
});

test("installs under a path with a space and an accent, and brings new content when asked again", async () => {
  const sandbox = await createHostSandbox("codex");
  onTestFinished(() => sandbox.dispose());
  const changing = writeDist({ withHooks: false });
  expect((await sandbox.install({ dist: changing })).source).toContain("My Plugins/é");
  writeDist({ dist: changing, version: "2.0.0", withHooks: false });
  await sandbox.install({ dist: changing });
  expect((await sandbox.run({ steps: [step.skill("hello")] })).received).toContain("SKILL-BODY of kit 2.0.0");
});

test("Copilot unpacks itself outside the throwaway home", async () => {
  const sandbox = await createHostSandbox("copilot");
  onTestFinished(() => sandbox.dispose());
  await sandbox.exec(["plugin", "list"]);
  expect(existsSync(join(sandbox.home, ".cache/copilot/pkg"))).toBe(false);
  expect(readdirSync(sandbox.env.COPILOT_PKG_CACHE_HOME)).toContain("pkg");
});

test("Ctrl-C ends the host and removes the sandbox", async () => {
  const pidFile = join(tempFolder(), "stray.pid");
  const kit = fileURLToPath(new URL("../../packages/testing/src/index.ts", import.meta.url));
  const steps = [step.shell(`${leaveStray(pidFile)}; sleep 600`)];
  const script = `
    const sandbox = await (await import(${JSON.stringify(kit)})).createHostSandbox("claude");
    console.log(sandbox.home);
    await sandbox.run({ steps: ${JSON.stringify(steps)} });`;
  const child = spawn(process.execPath, ["--import", "tsx", "--input-type=module", "-e", script]);
  const [home, exit] = [text(child.stdout), once(child, "exit")];
  await expect
    .poll(() => existsSync(pidFile) && isAlive(readFileSync(pidFile, "utf8")), { timeout: 60_000 })
    .toBe(true);
  child.kill("SIGINT");
  expect(await exit).toEqual([null, "SIGINT"]);
  await expect.poll(() => isAlive(readFileSync(pidFile, "utf8"))).toBe(false);
  expect(await home).toContain("hostpack-");
  expect(existsSync((await home).trim())).toBe(false);
});
