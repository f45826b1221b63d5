import { spawn } from "node:child_process";
import { once } from "node:events";
import fs from "node:fs";
import path from "node:path";
import { createInterface } from "node:readline";
import { setTimeout as sleep } from "node:timers/promises";
import { ENVIRONMENT, interleave, median, type Row } from "./measure";
import { CLI, exampleFile, labKit } from "./projects";

/** From saving a skill until `hostpack dev` has reported the build and `dist/` holds the new text. */
export async function measureDev(): Promise<Row[]> {
  const markdown = (mark: string): string => `---\ndescription: Takes notes. Use when asked to.\n---\n${mark}\n`;
  const typescript = (mark: string): string => exampleFile("skills/hello/skill.ts").replace("md`", `md\`${mark}`);
  const dir = labKit({ "skills/notes/SKILL.md": markdown("Start.") });
  const child = spawn(process.execPath, [CLI, "dev", dir, "--json"], {
    env: ENVIRONMENT,
    stdio: ["ignore", "pipe", "inherit"],
  });
  const closed = once(child, "close");
  const builds = createInterface({ input: child.stdout })[Symbol.asyncIterator]();
  let edits = 0;

  async function timeEdit(skill: string, file: string, text: (mark: string) => string): Promise<number> {
    await sleep(100);
    const mark = `Edit ${edits++}.`;
    const start = performance.now();
    fs.writeFileSync(path.join(dir, "skills", skill, file), text(mark));
    await builds.next();
    const body = fs.readFileSync(path.join(dir, "dist/claude/lab-kit/skills", skill, "SKILL.md"), "utf8");
    if (!body.includes(mark)) throw new Error(`The edit of ${file} did not reach dist/.`);
    return performance.now() - start;
  }

  try {
    await builds.next();
    const times = await interleave(15, {
      "SKILL.md": () => timeEdit("notes", "SKILL.md", markdown),
      "skill.ts": () => timeEdit("hello", "skill.ts", typescript),
    });
    return Object.entries(times).map(([file, samples]) => ({
      measure: `hostpack dev, from saving a ${file} to dist/`,
      seen: "",
      value: median(samples),
      unit: " ms",
      atMost: 1000,
    }));
  } finally {
    child.kill();
    await closed;
  }
}
