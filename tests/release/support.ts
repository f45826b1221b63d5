import { execFileSync, spawn } from "node:child_process";
import fs from "node:fs";
import http from "node:http";
import type { AddressInfo } from "node:net";
import path from "node:path";
import { afterAll } from "vitest";
import { diff as diffAs, release as releaseAs } from "../../packages/release/src";
import { type Files, hostpack, listFiles, makeProject, tempFolder, writeFiles } from "../support/project";

// No test may depend on, or reach through, this machine's own git settings.
Object.assign(process.env, {
  GIT_CONFIG_GLOBAL: path.join(tempFolder(), "gitconfig"),
  GIT_CONFIG_NOSYSTEM: "1",
  NO_PROXY: "127.0.0.1",
  no_proxy: "127.0.0.1",
});
fs.writeFileSync(
  process.env.GIT_CONFIG_GLOBAL as string,
  "[user]\nname = Test\nemail = test@example.invalid\n[init]\ndefaultBranch = main\n[gc]\nauto = 0\n",
);

export const release = (options: Parameters<typeof releaseAs>[0]) => releaseAs(options, "0.1.0");
export const diff = (options: Parameters<typeof diffAs>[0], hostpack = "0.1.0") => diffAs(options, hostpack);

export function git(dir: string, ...args: string[]): string {
  return execFileSync("git", args, { cwd: dir, encoding: "utf8", stdio: "pipe" }).trimEnd();
}

export const skill = (text: string, about = "Greets. Use when the user says hello.") =>
  `---\ndescription: ${about}\n---\n${text}\n`;

export const manifest = (version: string, name = "kit") =>
  JSON.stringify({ name, version, private: true, type: "module", author: "Test Author", license: "MIT" });

/** Writes files, removes those that are `null`, and commits. */
export function commit(dir: string, files: Files): void {
  for (const [file, data] of Object.entries(files))
    if (data === null) fs.rmSync(path.join(dir, file), { recursive: true, force: true });
  writeFiles(dir, files);
  git(dir, "add", "--all");
  git(dir, "commit", "--quiet", "--allow-empty", "-m", `Edit ${path.basename(dir)}`);
}

export function initRepository(files?: Files, dir = tempFolder()): string {
  fs.mkdirSync(dir, { recursive: true });
  git(dir, "init", "--quiet");
  if (files) commit(dir, files);
  return dir;
}

/** The committed plugin `kit` 1.0.0, with one skill. */
export function makeRepository(files: Files = {}): string {
  const defaults = { ".gitignore": "node_modules\ndist\n", "skills/hello/SKILL.md": skill("Say hello.") };
  return initRepository({}, makeProject({ ...defaults, ...files }));
}

export function copyOf(dir: string): string {
  const copy = tempFolder();
  fs.cpSync(dir, copy, { recursive: true, verbatimSymlinks: true });
  return copy;
}

export function cloneOf(source: string, ...flags: string[]): string {
  const dir = tempFolder();
  git(dir, "clone", "--quiet", ...flags, source, ".");
  return dir;
}

/** Gives `dir` an empty remote, and returns the remote's folder. */
export function addRemote(dir: string): string {
  const bare = tempFolder();
  git(bare, "init", "--quiet", "--bare");
  git(dir, "remote", "add", "origin", bare);
  return bare;
}

export const read = (dir: string, file: string) => fs.readFileSync(path.join(dir, file), "utf8");
export const readJson = (dir: string, file: string) => JSON.parse(read(dir, file));

/** Every file of a checkout and of its git folder, to show that a run changed nothing. */
export function stateOf(dir: string): Record<string, string> {
  const names = fs.readdirSync(dir).filter((name) => name !== "node_modules");
  const files = names.flatMap((name) =>
    fs.lstatSync(path.join(dir, name)).isDirectory()
      ? listFiles(path.join(dir, name)).map((file) => `${name}/${file}`)
      : [name],
  );
  return Object.fromEntries(files.map((file) => [file, fs.readFileSync(path.join(dir, file), "latin1")]));
}

export function codesOf({ diagnostics }: { diagnostics: { severity: string; code: string }[] }, severity = "error") {
  return diagnostics.filter((each) => each.severity === severity).map(({ code }) => code);
}

const REAL_GIT = execFileSync("sh", ["-c", "command -v git"], { encoding: "utf8" }).trim();
export const KILL = "kill -9 $PPID; exit 1";

/** Runs `hostpack release --push` with a git that runs `script` in place of the command that starts with `words`. */
export function releaseWith(dir: string, words: string, script: string) {
  const bin = tempFolder();
  const shim = `#!/bin/sh\ngit() { "${REAL_GIT}" "$@"; }\ncase "$*" in "${words}"*) ${script};; esac\nexec "${REAL_GIT}" "$@"\n`;
  fs.writeFileSync(path.join(bin, "git"), shim, { mode: 0o755 });
  return hostpack(["release", "--push", "--json"], {
    cwd: dir,
    env: { ...process.env, PATH: `${bin}:${process.env.PATH}` },
  });
}

const servers: http.Server[] = [];
afterAll(() => {
  for (const server of servers) server.close().closeAllConnections();
});

/** Serves one empty repository on loopback, through git's own HTTP backend. */
export async function serveGit(name: string) {
  const root = tempFolder();
  const bare = path.join(root, `${name}.git`);
  git(root, "init", "--quiet", "--bare", bare);
  git(bare, "config", "http.receivepack", "true");
  const requests: string[] = [];
  const server = http.createServer((request, response) => {
    const url = new URL(request.url ?? "", "http://127.0.0.1");
    requests.push(url.pathname);
    const env = {
      PATH: process.env.PATH,
      GIT_PROJECT_ROOT: root,
      GIT_HTTP_EXPORT_ALL: "1",
      GIT_PROTOCOL: String(request.headers["git-protocol"] ?? ""),
      PATH_INFO: url.pathname,
      QUERY_STRING: url.search.slice(1),
      REQUEST_METHOD: request.method,
      CONTENT_TYPE: request.headers["content-type"],
      HTTP_CONTENT_ENCODING: request.headers["content-encoding"],
    };
    const backend = spawn("git", ["http-backend"], { env, stdio: ["pipe", "pipe", "ignore"] });
    request.pipe(backend.stdin.on("error", () => {}));
    const chunks: Buffer[] = [];
    backend.stdout.on("data", (chunk) => chunks.push(chunk));
    backend.on("close", () => {
      const output = Buffer.concat(chunks);
      const end = output.indexOf("\r\n\r\n");
      const lines = output.subarray(0, end).toString().split("\r\n");
      const { Status = "200", ...headers } = Object.fromEntries(lines.map((line) => line.split(": ")));
      response.writeHead(Number.parseInt(Status, 10), headers).end(output.subarray(end + 4));
    });
  });
  servers.push(server);
  await new Promise<void>((resolve) => server.listen(0, "127.0.0.1", resolve));
  return { url: `http://127.0.0.1:${(server.address() as AddressInfo).port}/${name}.git`, bare, requests };
}
