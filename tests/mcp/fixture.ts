import { config, part } from "../support/project";

export const REMOTE = 'server: { url: "https://tools.example.com/kit/mcp" }';

export function tool(options: string, before = "") {
  return part(
    "Tool",
    `description: "A test tool.", ${/effect:/.test(options) ? "" : 'effect: "read-only",'} ${options}`,
    before,
  );
}

export const MINI = 'import * as z from "zod/mini";';
export const ZOD3 = 'import { z } from "zod3";';
const SUM = "input: z.object({ a: z.number(), b: z.number() }), output: z.object({ sum: z.number() })";
const UNION = `input: z.union([z.object({ id: z.number() }), z.object({ fullName: z.string() })]),
  run: (input) => JSON.stringify(input)`;
const PAIR = `output: ((word) => z.object({ pair: z.tuple([word, z.number()]), row: z.tuple([word]).rest(z.number()) }))(z.string()),
  run: () => ({ pair: ["a", 1], row: ["b", 2, 3] })`;
const TREE = "const tree = z.object({ name: z.string(), children: z.array(z.lazy(() => tree)) });";
const TREES = "input: z.object({ tree }), output: z.array(tree), run: ({ tree }) => [tree]";

export const ECHO = tool("input: z.object({ text: z.string().default('hi') }), run: ({ text }) => text");

/** One tool for each way to answer, to fail, and to misbehave. */
export const TOOLS = {
  "hostpack.config.ts": config(REMOTE),
  "tools/echo.ts": ECHO,
  "tools/sum4.ts": tool(`${SUM}, effect: "write", idempotent: true, run: ({ a, b }) => ({ sum: a + b })`),
  "tools/summini.ts": tool(
    `${SUM}, effect: "destructive", openWorld: false, run: ({ a, b }) => ({ sum: a + b })`,
    MINI,
  ),
  "tools/sum3.ts": tool(`${SUM}, title: "Sum", run: ({ a, b }) => ({ sum: a + b })`, ZOD3),
  "tools/union4.ts": tool(UNION),
  "tools/union3.ts": tool(UNION, ZOD3),
  "tools/pair4.ts": tool(PAIR),
  "tools/pair3.ts": tool(PAIR, ZOD3),
  "tools/tree4.ts": tool(TREES, TREE),
  "tools/tree3.ts": tool(TREES, ZOD3 + TREE),
  "tools/maybe.ts": tool("output: z.string().optional(), run: () => undefined"),
  "tools/blocks.ts":
    tool(`run: () => content("Look:", { type: "image", data: new Uint8Array([1, 2, 3]), mimeType: "image/png" },
    { type: "resource", resource: { uri: "kit://a", blob: new Uint8Array([1, 2, 3]) } },
    { type: "resource_link", uri: "kit://b", name: "b" })`),
  "tools/badblock.ts": tool("input: z.object({ block: z.any() }), run: ({ block }) => content(block)"),
  "tools/badoutput.ts": tool('output: z.object({ n: z.number() }), run: () => ({ n: "one" })'),
  "tools/bigint.ts": tool("output: z.object({ n: z.any() }), run: () => ({ n: 1n })"),
  "tools/nothing.ts": tool("run() {}"),
  "tools/expected.ts": tool('run() { throw new ToolError("No such note. List them first."); }'),
  "tools/throws.ts": tool('run() { throw new Error("Boom"); }'),
  "tools/exits.ts": tool("run: () => process.exit(3)"),
  "tools/stray.ts": tool(`async run() {
    setTimeout(() => { throw new Error("Late"); });
    Promise.reject(new Error("Unheard"));
    await new Promise((resolve) => setTimeout(resolve, 20));
    return "done";
  }`),
  "tools/_noise.ts": 'console.log("noise on import");',
  "tools/noisy.ts": tool(
    `run(_input, { log }) {
      console.log("noise from console");
      process.stdout.write("noise from stdout");
      fs.writeSync(1, "noise from descriptor");
      execFileSync(process.execPath, ["-p", "'noise from child'"], { stdio: "inherit" });
      log("noise from log");
      return "quiet";
    }`,
    'import "./_noise"; import fs from "node:fs"; import { execFileSync } from "node:child_process";',
  ),
  "tools/steps.ts": tool(`run(_input, { progress }) {
    for (const done of [1, 1, Number.NaN, 2]) progress(done, 2, "step");
    setTimeout(progress, 0, 3);
    return "stepped";
  }`),
  "tools/where.ts": tool(
    `run: (_input, { host, projectDir, auth, dataDir, pluginRoot }) =>
    JSON.stringify({ host, projectDir, auth, data: fs.existsSync(dataDir), note: fs.readFileSync(pluginRoot + "/note.txt", "utf8") })`,
    'import fs from "node:fs";',
  ),
  "public/note.txt": "a note",
  "tools/names.ts": tool("run: () => md`Call ${echo}.`", 'import echo from "./echo";'),
  "tools/timer.ts": tool('run() { setInterval(() => {}, 1000); return "ticking"; }'),
  "tools/hang.ts": tool(`run: (_input, { signal, log, progress }) => new Promise((resolve) => {
    signal.addEventListener("abort", () => { log("hang aborted"); progress(1); resolve("too late"); });
    log("hang started");
  })`),
  "tools/work.ts": tool(`input: z.object({ n: z.number(), wait: z.number(), fail: z.boolean().default(false) }),
    async run({ n, wait, fail }, { log }) {
      if (wait > 100) log("work started");
      await new Promise((resolve) => setTimeout(resolve, wait));
      if (fail) throw new ToolError("failed " + n);
      return "done " + n;
    }`),
};
