// The plugins that are measured. Each starts as a copy of examples/lab-kit in a temporary folder.
import { execFileSync } from "node:child_process";
import fs from "node:fs";
import os from "node:os";
import path from "node:path";
import { fileURLToPath } from "node:url";
import { timeNode } from "./measure";

export const ROOT = fileURLToPath(new URL("..", import.meta.url));
export const CLI = path.join(ROOT, "packages/hostpack/bin/hostpack.js");
const EXAMPLE = path.join(ROOT, "examples/lab-kit");

export const WORK = fs.realpathSync(fs.mkdtempSync(path.join(os.tmpdir(), "hostpack-bench-")));
process.on("exit", () => fs.rmSync(WORK, { recursive: true, force: true }));

export const EMPTY_SCRIPT = path.join(WORK, "empty.cjs");
fs.writeFileSync(EMPTY_SCRIPT, "");

export function exampleFile(file: string): string {
  return fs.readFileSync(path.join(EXAMPLE, file), "utf8");
}

/** `changes` holds the text of each file to write, or `undefined` for one to remove. */
export function labKit(changes: Record<string, string | undefined> = {}): string {
  const dir = fs.mkdtempSync(path.join(WORK, "lab-kit-"));
  fs.cpSync(EXAMPLE, dir, { recursive: true, filter: (file) => !/^(node_modules|dist)$/.test(path.basename(file)) });
  fs.symlinkSync(path.join(EXAMPLE, "node_modules"), path.join(dir, "node_modules"), "junction");
  for (const [name, text] of Object.entries(changes)) {
    const file = path.join(dir, name);
    fs.mkdirSync(path.dirname(file), { recursive: true });
    if (text === undefined) fs.rmSync(file);
    else fs.writeFileSync(file, text);
  }
  return dir;
}

/** A git repository with `count` lab-kits. Each has code of its own, so that no bundle can stand for another. */
export function marketplace(count: number): string {
  const dir = fs.mkdtempSync(path.join(WORK, "marketplace-"));
  fs.mkdirSync(path.join(dir, "plugins"));
  for (let index = 0; index < count; index++) {
    const changed = (file: string, word: string): [string, string] => [
      file,
      exampleFile(file).replaceAll(word, `${word}-${index}`),
    ];
    const files = [
      changed("hostpack.config.ts", "lab-kit"),
      changed("tools/stamp.ts", " ok"),
      changed("hooks/guard.ts", "--force"),
    ];
    fs.renameSync(labKit(Object.fromEntries(files)), path.join(dir, "plugins", `kit-${index}`));
  }
  const config = `import { defineMarketplace } from "hostpack";
export default defineMarketplace({ name: "many", owner: "Lab", plugins: ["plugins/*"] });`;
  fs.writeFileSync(path.join(dir, "hostpack.config.ts"), config);
  execFileSync("git", ["init", "--quiet", dir]);
  return dir;
}

export function built(dir: string): string {
  timeNode([CLI, "build", dir]);
  return path.join(dir, "dist");
}

/** `count - 1` more files, since lab-kit has one of its own. */
function numbered(count: number, file: (index: number) => [string, string]): Record<string, string> {
  return Object.fromEntries(Array.from({ length: count - 1 }, (_none, index) => file(index + 1)));
}

export function tools(count: number): Record<string, string> {
  const stamp = exampleFile("tools/stamp.ts");
  return numbered(count, (index) => [`tools/stamp-${index}.ts`, stamp.replace("lab stamp", `lab stamp ${index}`)]);
}

export function hooks(count: number): Record<string, string> {
  const guard = exampleFile("hooks/guard.ts");
  // lab-kit has two.
  return numbered(count - 1, (index) => [`hooks/guard-${index}.ts`, guard.replace("--force", `--force-${index}`)]);
}

/** Half in Markdown and half in TypeScript, each near the 6.7 kB of a median public skill. */
export function skills(count: number): Record<string, string> {
  const steps = "1. Read the change, name each fault with its file and line, and stop.\n".repeat(95);
  return numbered(count, (index) => {
    const description = `Does job ${index}. Use when the user asks for job ${index}.`;
    if (index % 2) return [`skills/job-${index}/SKILL.md`, `---\ndescription: ${description}\n---\n${steps}`];
    const source = `import { defineSkill, md } from "hostpack";
import stamp from "../../tools/stamp";
export default defineSkill({ description: "${description}", body: md\`${steps}Then call \${stamp}.\` });`;
    return [`skills/job-${index}/skill.ts`, source];
  });
}
