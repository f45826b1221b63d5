import { spawn } from "node:child_process";
import fs from "node:fs";
import path from "node:path";
import { DiagnosticError, error } from "@hostpack/core";

export interface GitOptions {
  input?: string | Uint8Array;
  env?: Record<string, string>;
  /** In milliseconds. */
  timeout?: number;
}

export interface GitResult {
  ok: boolean;
  stdout: Buffer;
  /** On one line, and with no password in it. */
  complaint: string;
}

export interface TreeEntry {
  mode: string;
  id: string;
}

/** Set when a git hook runs us. They would point every command at that hook's repository. */
const HOOK_VARIABLES = /^GIT_(DIR|WORK_TREE|INDEX_FILE|COMMON_DIR|OBJECT_DIRECTORY|PREFIX|\w+_PATHSPECS)$/;

export function withoutCredentials(text: string): string {
  return text.replace(/(https?:\/\/)[^/\s]*@/gi, "$1").replace(/(:\/\/[^/\s:@]*):[^/\s]*@/g, "$1@");
}

export function runGit(
  cwd: string,
  args: readonly string[],
  { input, env, timeout }: GitOptions = {},
): Promise<GitResult> {
  const inherited = Object.entries(process.env).filter(([name]) => !HOOK_VARIABLES.test(name));
  const child = spawn("git", args, {
    cwd,
    timeout,
    env: { ...Object.fromEntries(inherited), GIT_OPTIONAL_LOCKS: "0", ...env },
  });
  const [stdout, stderr]: [Buffer[], Buffer[]] = [[], []];
  child.stdout.on("data", (chunk) => stdout.push(chunk));
  child.stderr.on("data", (chunk) => stderr.push(chunk));
  child.stdin.on("error", () => {}).end(input);
  return new Promise((resolve, reject) => {
    child.on("error", ({ code }: NodeJS.ErrnoException) =>
      reject(new DiagnosticError(error("git-failed", `git could not be started (${code}).`, "Put git on PATH."))),
    );
    // A transport that git has started outlives it, and holds the pipes open.
    child.on("exit", () => {
      if (child.killed) for (const pipe of [child.stdout, child.stderr]) pipe.destroy();
    });
    child.on("close", (code) => {
      const lines = Buffer.concat(stderr).toString().split("\n");
      const said = lines.filter((line) => !line.startsWith("hint:")).join(" ");
      const complaint = withoutCredentials(said.replace(/\s+/g, " ").trim());
      resolve({ ok: code === 0, stdout: Buffer.concat(stdout), complaint });
    });
  });
}

/** One git checkout. */
export class Repository {
  private constructor(
    readonly root: string,
    /** This checkout's own git folder. */
    readonly gitDir: string,
    /** The git folder that it shares with its other worktrees. */
    readonly commonDir: string,
    readonly isShallow: boolean,
  ) {}

  /** The checkout that holds `dir`, if there is one. */
  static async find(dir: string): Promise<Repository | undefined> {
    if (!fs.statSync(dir, { throwIfNoEntry: false })?.isDirectory()) return undefined;
    const real = fs.realpathSync.native(dir);
    const asked = ["--show-toplevel", "--absolute-git-dir", "--git-common-dir", "--is-shallow-repository"];
    const { ok, stdout, complaint } = await runGit(real, ["rev-parse", ...asked], { env: { LC_ALL: "C" } });
    if (!ok && /not a git repository|must be run in a work tree/.test(complaint)) return undefined;
    if (!ok) throw new DiagnosticError(error("git-failed", `git cannot open ${dir}: ${complaint}`, "Mend that first."));
    const [root = "", gitDir = "", commonDir = "", shallow] = stdout.toString().split("\n");
    const resolved = (folder: string): string => fs.realpathSync.native(path.resolve(real, folder));
    return new Repository(resolved(root), resolved(gitDir), resolved(commonDir), shallow === "true");
  }

  /** The path of a folder in the checkout, with forward slashes; empty for its root. */
  relative(dir: string): string {
    return path.relative(this.root, fs.realpathSync.native(dir)).split(path.sep).join("/");
  }

  attempt(args: readonly string[], options?: GitOptions): Promise<GitResult> {
    return runGit(this.root, args, options);
  }

  /** For a question that may have no answer. */
  async ask(args: readonly string[]): Promise<string | undefined> {
    const { ok, stdout } = await this.attempt(args);
    return ok ? stdout.toString().trimEnd() : undefined;
  }

  async bytes(args: readonly string[], options?: GitOptions): Promise<Buffer> {
    const { ok, stdout, complaint } = await this.attempt(args, options);
    if (ok) return stdout;
    const message = `git ${args[0]} failed in ${this.root}: ${complaint}`;
    throw new DiagnosticError(error("git-failed", message, "Fix that, and run the command again."));
  }

  async run(args: readonly string[], options?: GitOptions): Promise<string> {
    return (await this.bytes(args, options)).toString().trimEnd();
  }

  /** For a command with `-z`. */
  async list(args: readonly string[]): Promise<string[]> {
    return (await this.bytes(args)).toString().split("\0").filter(Boolean);
  }

  /** Nothing for a name that is unknown, such as `HEAD` before the first commit. */
  commitOf(name: string): Promise<string | undefined> {
    return this.ask(["rev-parse", "--quiet", "--verify", `${name}^{commit}`]);
  }

  async isInHead(commit: string): Promise<boolean> {
    return (await this.attempt(["merge-base", "--is-ancestor", commit, "HEAD"])).ok;
  }

  /** Every file of a commit, by path. */
  async tree(commit: string | undefined): Promise<Map<string, TreeEntry>> {
    const lines = commit ? await this.list(["ls-tree", "-r", "-z", commit]) : [];
    return new Map(
      lines.map((line) => {
        const [mode = "", , id = ""] = line.split(/[ \t]/, 3);
        return [line.slice(line.indexOf("\t") + 1), { mode, id }];
      }),
    );
  }

  /** A file as it is in a commit or tag. */
  async fileAt(revision: string, file: string): Promise<Buffer | undefined> {
    const { ok, stdout } = await this.attempt(["cat-file", "blob", `${revision}:${file}`]);
    return ok ? stdout : undefined;
  }

  /** The bytes of many files, by id, from one run of git. */
  async blobs(ids: readonly string[]): Promise<Map<string, Buffer>> {
    const input = ids.map((id) => `${id}\n`).join("");
    const output = await this.bytes(["cat-file", "--batch=%(objectsize)"], { input });
    let end = -1;
    return new Map(
      ids.map((id) => {
        const start = output.indexOf("\n", end + 1) + 1;
        end = start + Number(output.subarray(end + 1, start));
        return [id, output.subarray(start, end)];
      }),
    );
  }

  /** Every tag, with the commit that it names. */
  async tags(...filters: string[]): Promise<Map<string, string>> {
    const format = "--format=%(refname:strip=2) %(objectname) %(*objectname)";
    const lines = (await this.run(["for-each-ref", format, ...filters, "refs/tags"])).split("\n").filter(Boolean);
    return new Map(lines.map((line) => line.split(" ")).map(([name = "", id = "", peeled]) => [name, peeled || id]));
  }

  /** The settings that apply here. Section and key are in lower case. */
  async config(): Promise<Map<string, string>> {
    const entries = (await this.list(["config", "--list", "-z"])).map((entry) => entry.split("\n"));
    return new Map(entries.map(([key = "", value = "true"]) => [key, value]));
  }
}
