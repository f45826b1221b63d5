import fs from "node:fs";
import path from "node:path";
import { interleave, median, milliseconds, type Row, timeNode } from "./measure";
import { peakOfProcessTree } from "./memory";
import { built, CLI, EMPTY_SCRIPT, exampleFile, hooks, labKit, marketplace, ROOT, skills, tools } from "./projects";

/** hostpack keeps no cache between builds, so a build with no `dist/` is as cold as any. */
function coldBuild(dir: string): string[] {
  fs.rmSync(path.join(dir, "dist"), { recursive: true, force: true });
  return [CLI, "build", dir];
}

function labKitWithValibot(): string {
  const stamp = exampleFile("tools/stamp.ts")
    .replace('import { z } from "zod"', 'import * as v from "valibot"')
    .replace('z.object({ label: z.string().default("lab") })', 'v.object({ label: v.optional(v.string(), "lab") })');
  const dir = labKit({ "tools/stamp.ts": stamp });
  fs.unlinkSync(path.join(dir, "node_modules"));
  fs.symlinkSync(path.join(ROOT, "node_modules"), path.join(dir, "node_modules"), "junction");
  return dir;
}

function boxSize(dir: string, library: string, atMost: number): Row {
  const box = path.join(built(dir), "claude/lab-kit");
  const files = fs
    .readdirSync(box, { recursive: true, encoding: "utf8" })
    .map((name) => fs.statSync(path.join(box, name)));
  const sizes = files.filter((file) => file.isFile()).map(({ size }) => size);
  const value = sizes.reduce((sum, size) => sum + size) / 1000;
  return {
    measure: `The claude box, with ${library}`,
    seen: `${sizes.length} files`,
    value,
    unit: " kB",
    atMost,
  };
}

export async function measureBuild(): Promise<Row[]> {
  const dir = labKit();
  const times = await interleave(31, {
    empty: () => timeNode([EMPTY_SCRIPT]),
    build: () => timeNode(coldBuild(dir)),
    help: () => timeNode([CLI, "--help"]),
  });
  const empty = median(times.empty);
  const row = (measure: string, time: number, atMost: number): Row => ({
    measure,
    seen: `${milliseconds(time)} against ${milliseconds(empty)}`,
    value: time / empty,
    unit: "x empty",
    atMost,
  });
  return [
    boxSize(labKit(), 'import { z } from "zod"', 150),
    boxSize(labKitWithValibot(), "Valibot", 50),
    row("A cold build of three boxes", median(times.build), 15),
    row("hostpack --help", median(times.help), 2.5),
  ];
}

async function peakMemory(dir: string): Promise<Row> {
  const value = await peakOfProcessTree(coldBuild(dir));
  return { measure: "Its peak memory", seen: "all its processes", value, unit: " MB", atMost: 1000 };
}

export async function measureLargeBuild(): Promise<Row[]> {
  const large = labKit({ ...skills(500), ...tools(100), ...hooks(30) });
  const small = labKit({ ...skills(50), ...tools(10), ...hooks(3) });
  const times = await interleave(9, {
    large: () => timeNode(coldBuild(large)),
    small: () => timeNode(coldBuild(small)),
  });
  const [time, tenth] = [median(times.large), median(times.small)];
  return [
    {
      measure: "A build of 500 skills, 100 tools and 30 hooks",
      seen: `${milliseconds(time)} against ${milliseconds(tenth)}`,
      value: time / tenth,
      unit: "x a tenth of each",
      atMost: 5,
    },
    await peakMemory(large),
  ];
}

export async function measureMarketplace(): Promise<Row[]> {
  const [many, one] = [marketplace(200), labKit()];
  const times = await interleave(5, { many: () => timeNode(coldBuild(many)), one: () => timeNode(coldBuild(one)) });
  const [time, single] = [median(times.many), median(times.one)];
  return [
    {
      measure: "A marketplace of 200 lab-kits",
      seen: `${milliseconds(time)} against ${milliseconds(single)}`,
      value: time / single,
      unit: "x one",
      atMost: 30,
    },
    await peakMemory(many),
  ];
}
