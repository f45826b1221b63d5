// How long a skill edit takes to reach dist/ under `hostpack dev`. Run: npx tsx bench/dev-latency.ts [runs]
import { execFileSync, spawn } from "node:child_process";
import { once } from "node:events";
import fs from "node:fs";
import os from "node:os";
import path from "node:path";
import { createInterface } from "node:readline";
import { setTimeout as sleep } from "node:timers/promises";
import { fileURLToPath } from "node:url";

const CLI = fileURLToPath(new URL("../packages/hostpack/bin/hostpack.js", import.meta.url));
const EXAMPLE = fileURLToPath(new URL("../examples/lab-kit", import.meta.url));

/** Medians in milliseconds. */
export interface DevLatency {
  /** From writing a SKILL.md until the build is reported and dist/ holds the new text. */
  markdown: number;
  /** The same for a skill.ts. */
  skillTs: number;
  /** `hostpack build` of the same plugin, from spawn to exit. */
  coldBuild: number;
}

function median(times: number[]): number {
  return times.sort((a, b) => a - b)[Math.floor(times.length / 2)] as number;
}

/** Edits a copy of examples/lab-kit with one more skill, in Markdown. The three are taken in turn, so load hits all alike. */
export async function measureDevLatency(runs = 11): Promise<DevLatency> {
  const root = fs.realpathSync(fs.mkdtempSync(path.join(os.tmpdir(), "hostpack-bench-")));
  const dir = path.join(root, "lab-kit");
  fs.cpSync(EXAMPLE, dir, { recursive: true, filter: (file) => !/^(node_modules|dist)$/.test(path.basename(file)) });
  fs.symlinkSync(path.join(EXAMPLE, "node_modules"), path.join(dir, "node_modules"), "junction");
  const markdown = (mark: string): string => `---\ndescription: Takes notes. Use when asked to.\n---\n${mark}\n`;
  const original = fs.readFileSync(path.join(dir, "skills/hello/skill.ts"), "utf8");
  fs.mkdirSync(path.join(dir, "skills/notes"));
  fs.writeFileSync(path.join(dir, "skills/notes/SKILL.md"), markdown("start"));

  const child = spawn(process.execPath, [CLI, "dev", dir, "--json"], { stdio: ["ignore", "pipe", "inherit"] });
  const closed = once(child, "close");
  const lines = createInterface({ input: child.stdout })[Symbol.asyncIterator]();
  async function nextBuild(): Promise<void> {
    const { value, done } = await lines.next();
    const { ok, changed } = done ? { ok: false, changed: [] } : JSON.parse(value);
    if (!ok || !changed.length) throw new Error(`hostpack dev built nothing new: ${value}`);
  }
  async function timeEdit(skill: string, file: string, text: string, mark: string): Promise<number> {
    await sleep(100);
    const start = performance.now();
    fs.writeFileSync(path.join(dir, "skills", skill, file), text);
    await nextBuild();
    const built = fs.readFileSync(path.join(dir, "dist/claude/lab-kit/skills", skill, "SKILL.md"), "utf8");
    if (!built.includes(mark)) throw new Error(`The edit of ${file} did not reach dist/.`);
    return performance.now() - start;
  }

  const times: Record<keyof DevLatency, number[]> = { markdown: [], skillTs: [], coldBuild: [] };
  try {
    await nextBuild();
    for (let run = 0; run < runs; run++) {
      const mark = `Edit ${run}.`;
      times.markdown.push(await timeEdit("notes", "SKILL.md", markdown(mark), mark));
      times.skillTs.push(await timeEdit("hello", "skill.ts", original.replace("md`", `md\`${mark}`), mark));
      const start = performance.now();
      execFileSync(process.execPath, [CLI, "build", dir, "--out", path.join(root, `cold-${run}`)], { stdio: "ignore" });
      times.coldBuild.push(performance.now() - start);
    }
  } finally {
    child.kill();
    await closed;
    fs.rmSync(root, { recursive: true, force: true });
  }
  return { markdown: median(times.markdown), skillTs: median(times.skillTs), coldBuild: median(times.coldBuild) };
}

if (process.argv[1] === fileURLToPath(import.meta.url)) {
  const latency = await measureDevLatency(Number(process.argv[2]) || undefined);
  for (const [name, time] of Object.entries(latency))
    console.log(
      `${name.padEnd(10)}${time.toFixed(0).padStart(6)} ms  ${(time / latency.coldBuild).toFixed(2)} of a cold build`,
    );
}
