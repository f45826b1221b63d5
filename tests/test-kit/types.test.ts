import fs from "node:fs";
import path from "node:path";
import { expect, test } from "vitest";
import { makeProject, REPOSITORY, runProgram } from "../support/project";

const USES = `
import { defineHook, defineTool } from "hostpack";
import { testPlugin } from "hostpack/testing";
import { z } from "zod";

const guard = defineHook({ event: "PreToolUse", tools: ["shell"], run() {} });
const watcher = defineHook({ event: "PostToolUse", run() {} });
const stop = defineHook({ event: "Stop", run() {} });
const notice = defineHook({ event: "Notification", hosts: ["claude"], run() {} });
const script = defineHook({ event: "PreToolUse", hosts: ["claude"], command: "true" });
const common = { description: "A tool.", effect: "write" } as const;
const add = defineTool({ ...common, input: z.object({ a: z.number(), b: z.number().default(1) }), output: z.object({ sum: z.number() }), run: ({ a, b }) => ({ sum: a + b }) });
const ping = defineTool({ ...common, run: () => "pong" });
const { fire, call } = await testPlugin("claude");

(await fire(guard, { tool: { kind: "shell", command: "ls" } })).deny satisfies string | undefined;
(await fire(stop)).keepGoing;
await fire(stop, { continued: true });
await fire(watcher, { tool: { kind: "mcp", tool: add }, output: "3" });
await fire(notice, { message: "Hello." });
await fire(script, { tool: { kind: "edit", path: "a" } });
await fire(guard, { tool: { name: "Monitor", input: { command: "ls" } } });
await fire("guard", { tool: { kind: "read", path: "a" } });
(await call(add, { a: 1 })).output.sum satisfies number;
(await call(ping)).text satisfies string;
await call("add", { a: "wrong on purpose" });

// @ts-expect-error the hook takes only shell calls
await fire(guard, { tool: { kind: "edit", path: "a" } });
// @ts-expect-error a tool event needs a call
await fire(guard);
// @ts-expect-error Stop has no prompt
await fire(stop, { prompt: "x" });
// @ts-expect-error Stop cannot deny
(await fire(stop)).deny;
// @ts-expect-error a message is text
await fire(notice, { message: 1 });
// @ts-expect-error the input is required
await call(add);
// @ts-expect-error a is a number
await call(add, { a: "1" });
// @ts-expect-error the output has no such field
(await call(add, { a: 1 })).output.total;
// @ts-expect-error the tool takes no input
await call(ping, { a: 1 });
// @ts-expect-error a tool is no hook
await fire(ping);
`;

test("the kit takes its types from the author's parts, and the examples' tests compile", async () => {
  const tsconfig = {
    extends: path.join(REPOSITORY, "tsconfig.json"),
    compilerOptions: { allowJs: false, checkJs: false, typeRoots: [path.join(REPOSITORY, "node_modules/@types")] },
    include: ["uses.ts", path.join(REPOSITORY, "examples/*/test")],
    exclude: [],
  };
  const dir = makeProject({ "uses.ts": USES, "tsconfig.json": JSON.stringify(tsconfig) });
  fs.symlinkSync(path.join(REPOSITORY, "packages/hostpack"), path.join(dir, "node_modules/hostpack"), "junction");
  const tsc = path.join(REPOSITORY, "node_modules/typescript/bin/tsc");
  expect(await runProgram(process.execPath, [tsc, "-p", dir])).toMatchObject({ stdout: "", code: 0 });
});
