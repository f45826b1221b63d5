// What the user of somebody's adapter has: the packed hostpack and the packed adapter, outside the checkout.
import fs from "node:fs";
import path from "node:path";
import { beforeAll, expect, test } from "vitest";
import { attempt, installPnpm, pack, readJson, run } from "../packaging/outside";
import { REPOSITORY, tempFolder, writeFiles } from "../support/project";
import { ADAPTER, qwenConfig, qwenProgram } from "./support";

const dir = tempFolder();
const scoped = `import { defineAgent } from "hostpack";
export default defineAgent({ description: "Looks.", body: "Look.",
  hosts: ["qwen"],
  qwen: { model: "fast" } });`;
const tsconfig = (include: string[], module: string) =>
  JSON.stringify({
    compilerOptions: { strict: true, noEmit: true, target: "ES2022", module, types: ["node"] },
    include,
  });

beforeAll(async () => {
  writeFiles(dir, {
    "package.json": JSON.stringify({ name: "kit", version: "1.0.0", type: "module", author: "Test", license: "MIT" }),
    "hostpack.config.ts": qwenConfig(),
    "skills/hello/SKILL.md": "---\ndescription: Greets. Use when asked.\n---\nSKILL-BODY",
    "agents/scout.ts": scoped,
    "tools/stamp.ts": `import { defineTool } from "hostpack";
      export default defineTool({ description: "Stamps.", effect: "read-only",
        run: (_, { host }) => (host === "qwen" ? "STAMPED" : "") });`,
    "hooks/guard.ts": `import { defineHook } from "hostpack";
      export default defineHook({ event: "PreToolUse", tools: ["edit"], run({ tool }) {
        if (tool.paths.some((path) => path.endsWith("throw.txt"))) throw new Error("BROKEN");
        if (tool.paths.some((path) => path.endsWith(".env"))) return { deny: "Leave .env alone." };
      } });`,
    "session.ts": `import { pluginHosts, runInHost, step } from "hostpack/testing";
      const host = pluginHosts()[0] ?? "qwen";
      const writes = [".env", "throw.txt", "fine.txt"].map((file) => step.write(file, "x"));
      const { steps, files } = await runInHost({ host, dist: "dist", steps: [step.skill("hello"), step.tool("stamp"), ...writes] });
      console.log(JSON.stringify({ files, steps: steps.map(({ status, text }) => [status, text]) }));`,
    "wrong.ts": scoped.replace('"fast"', "1"),
    // With no skipLibCheck, so that an import in the packed declarations of a package that is not here fails.
    "tsconfig.json": tsconfig(["*.ts", "agents", "tools", "hooks"], "NodeNext"),
    "without.json": tsconfig(["agents"], "Preserve"),
  });
  await installPnpm();
  const { devDependencies } = readJson(REPOSITORY, "package.json");
  const tools = ["typescript", "@types/node"].map((name) => `${name}@${devDependencies[name]}`);
  await run(dir, ["npm", "install", await pack("hostpack"), await pack("hostpack-qwen", ADAPTER), ...tools]);
});

async function typeErrors(project: string) {
  const { output } = await attempt(dir, ["npx", "--no", "--", "tsc", "--project", project]);
  return output.split("\n").flatMap((line) => (/^\S/.test(line) ? line.replace(/,\d+\): error.*/, ")") : []));
}

test("the host's name and its block compile only in a project that imports the adapter", async () => {
  expect(await typeErrors("tsconfig.json")).toEqual(["wrong.ts(4)"]);
  expect(await typeErrors("without.json")).toEqual(["agents/scout.ts(3)"]);
  writeFiles(dir, { "agents/scout.ts": scoped.replace('hosts: ["qwen"],', "") });
  expect(await typeErrors("without.json")).toEqual(["agents/scout.ts(4)"]);
});

test("in the real Qwen Code the skill loads, the tool answers and the guard denies, also when it throws", async () => {
  expect(await run(dir, ["npx", "--no", "hostpack", "build"])).toContain("qwen extensions install ./dist/qwen/kit");
  expect(fs.readFileSync(path.join(dir, "dist/qwen/kit/agents/scout.md"), "utf8")).toContain("model: fast");
  fs.copyFileSync(path.join(dir, "session.ts"), path.join(dir, "session.js"));
  expect(JSON.parse(await run(dir, ["node", "session.js"], { HOSTPACK_QWEN_BIN: qwenProgram() }))).toEqual({
    files: { "fine.txt": "x" },
    steps: [
      ["ok", expect.stringContaining("SKILL-BODY")],
      ["ok", "STAMPED"],
      ["denied", "Leave .env alone."],
      ["denied", expect.stringMatching(/^The hook guard of kit failed: .*BROKEN/)],
      ["ok", expect.any(String)],
    ],
  });
});
