import { beforeAll, expect, test } from "vitest";
import { buildProject, part } from "../support/project";

const tool = (run: string, before = "") =>
  part("Tool", `description: "Does.", effect: "read-only", run: ${run}`, before);
const reader = (expression: string) =>
  `const fs = require("fs"), path = require("path"); require("./other.js"); module.exports = () => fs.readFileSync(${expression});`;
const PACKAGES = {
  engine: ['__dirname + "/" + "engine.wasm"', "engine.wasm"],
  words: ['path.join(__dirname, "..", "data", "words.txt")', "../data/words.txt"],
  supplied: ["`${__dirname}/supplied.bin`", "supplied.bin"],
  version: ['path.join(__dirname, "package.json")', "package.json"],
};
let built: Awaited<ReturnType<typeof buildProject>>;
const found = (wanted: string) => built.diagnostics.filter(({ code }) => code === wanted);

beforeAll(async () => {
  const packages = Object.entries(PACKAGES).flatMap(([name, [expression, file]]) => [
    [`node_modules/${name}/package.json`, '{ "main": "lib/index.js" }'],
    [`node_modules/${name}/lib/index.js`, reader(expression)],
    [`node_modules/${name}/lib/other.js`, "globalThis.other = 1;"],
    [`node_modules/${name}/lib/${file}`, "{}"],
    [`tools/${name}.ts`, tool("() => String(read())", `import read from "${name}";`)],
  ]);
  built = await buildProject({
    ...Object.fromEntries(packages),
    "public/supplied.bin": "{}",
    "tools/_query.sql": "select 1",
    "tools/own.ts": tool(
      '() => fs.readFileSync(import.meta.dirname + "/_query.sql", "utf8")',
      'import fs from "node:fs";',
    ),
    "tools/db.ts": tool('async () => String(await import("node:sqlite")) + String(await import("node:test"))'),
    "node_modules/cache/package.json": "{}",
    "node_modules/cache/index.js": 'module.exports = () => require("node:sqlite");',
    "tools/cached.ts": tool("() => String(cache)", 'import cache from "cache";'),
    "kit.ts": `import { defineHook } from "hostpack";
      import { z } from "zod";
      export const schema = z.object({});
      export const guard = defineHook({ event: "PreToolUse", tools: ["shell"], run: () => ({ deny: "No." }) });`,
    "hooks/guard.ts": 'export { guard as default } from "../kit";',
    "hooks/light.ts": part("Hook", 'event: "SessionStart", run() {}'),
    "hooks/resident.ts": part("Hook", 'event: "PreToolUse", resident: true, run() { z.object({}); }'),
  });
});

test("a file that code looks for beside itself is named with the way to ship it, unless it is shipped", () => {
  expect(found("bundle-needs-file").map(({ message }) => /^(.*) looks for (\S+)/.exec(message)?.slice(1))).toEqual([
    ["The package engine", "node_modules/engine/lib/engine.wasm"],
    ["The package words", "node_modules/words/data/words.txt"],
    ["tools/own.ts", "tools/_query.sql"],
  ]);
  expect(found("bundle-needs-file")[0].fix).toMatch(/engine\.wasm to public\/.*context\.pluginRoot/);
});

test("a module that Node 20 lacks is a warning, or a note where a package loads it on demand", () => {
  expect(found("bundle-needs-newer-node")).toMatchObject([
    { severity: "warning", file: "tools/db.ts", line: 2, message: expect.stringContaining("node:sqlite") },
    { severity: "note", file: "node_modules/cache/index.js" },
  ]);
});

test("the import that makes a hook many times larger is named", () => {
  expect(found("bundle-heavy")).toMatchObject([
    { file: "kit.ts", line: 2, message: expect.stringMatching(/"zod" in kit\.ts adds \d+ kB to hooks\/guard\.ts/) },
  ]);
});
