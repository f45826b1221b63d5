import { spawn } from "node:child_process";
import fs from "node:fs";
import os from "node:os";
import path from "node:path";
import { fileURLToPath } from "node:url";
import { afterAll } from "vitest";
import { build } from "../../packages/compiler/src/build";

export const REPOSITORY = fileURLToPath(new URL("../..", import.meta.url));
/** The built command line; `npm test` builds it first. */
export const CLI = path.join(REPOSITORY, "packages/hostpack/bin/hostpack.js");

export type Files = Record<string, string | Uint8Array | null>;

const folders: string[] = [];
afterAll(() => {
  for (const folder of folders.splice(0)) fs.rmSync(folder, { recursive: true, force: true });
});

/** An empty folder that is removed after the test file. */
export function tempFolder(): string {
  const folder = fs.realpathSync(fs.mkdtempSync(path.join(os.tmpdir(), "hostpack-test-")));
  folders.push(folder);
  return folder;
}

export function writeFiles(dir: string, files: Files): void {
  for (const [file, data] of Object.entries(files)) {
    if (data === null) continue;
    fs.mkdirSync(path.dirname(path.join(dir, file)), { recursive: true });
    fs.writeFileSync(path.join(dir, file), data);
  }
}

export function config(options = ""): string {
  return `import { definePlugin } from "hostpack";
export default definePlugin({ name: "kit", description: "A test plugin.", ${options} });`;
}

/** The source of one part, with the whole authoring API and Zod imported on its first line. */
export function part(kind: "Skill" | "Agent" | "Command" | "Hook" | "Tool", options: string, before = ""): string {
  const zod = /\bz\./.test(options + before) && !/import .*zod/.test(before) ? 'import { z } from "zod";' : "";
  return `import { define${kind}, md, ref, content, ToolError } from "hostpack"; ${zod} ${before}
export default define${kind}({ ${options} });`;
}

/** A plugin named `kit` with these files, and Zod 4, `zod3`, Valibot and ArkType installed. `null` leaves a default file out. */
export function makeProject(files: Files = {}, dir = tempFolder()): string {
  const manifest = { name: "kit", version: "1.0.0", type: "module", author: "Test Author", license: "MIT" };
  writeFiles(dir, { "package.json": JSON.stringify(manifest), "hostpack.config.ts": config(), ...files });
  fs.mkdirSync(path.join(dir, "node_modules"), { recursive: true });
  for (const name of ["zod", "zod3", "valibot", "@valibot", "arktype"]) {
    fs.symlinkSync(
      fs.realpathSync(path.join(REPOSITORY, "node_modules", name)),
      path.join(dir, "node_modules", name),
      "junction",
    );
  }
  return dir;
}

/** Builds a project that must build. `read` and `json` take paths in `dist/`. */
export async function buildProject(files: Files = {}) {
  const dir = makeProject(files);
  const result = await build({ dir });
  if (!result.ok)
    throw new Error(
      `The build failed:\n${JSON.stringify(
        result.diagnostics.filter((each) => each.severity === "error"),
        null,
        2,
      )}`,
    );
  const read = (file: string) => fs.readFileSync(path.join(result.out, file), "utf8");
  return { ...result, dir, dist: result.out, read, json: (file: string) => JSON.parse(read(file)) };
}

export function listFiles(dir: string): string[] {
  const entries = fs.readdirSync(dir, { recursive: true, encoding: "utf8" });
  return entries
    .filter((entry) => !fs.lstatSync(path.join(dir, entry)).isDirectory())
    .map((entry) => entry.split(path.sep).join("/"))
    .sort();
}

export interface Finished {
  code: number | null;
  stdout: string;
  stderr: string;
}

/** Runs a program to its end without blocking the test's own servers. */
export function runProgram(
  command: string,
  args: string[],
  options: { cwd?: string; env?: NodeJS.ProcessEnv; input?: string } = {},
): Promise<Finished> {
  const child = spawn(command, args, { cwd: options.cwd, env: options.env });
  const output = { stdout: "", stderr: "" };
  for (const name of ["stdout", "stderr"] as const) {
    child[name].setEncoding("utf8").on("data", (text) => {
      output[name] += text;
    });
  }
  child.stdin.on("error", () => {}).end(options.input);
  return new Promise((resolve, reject) =>
    child.on("error", reject).on("close", (code) => resolve({ code, ...output })),
  );
}

export function hostpack(args: string[], options: Parameters<typeof runProgram>[2] = {}): Promise<Finished> {
  return runProgram(process.execPath, [CLI, ...args], options);
}
