import fs from "node:fs";
import path from "node:path";
import { pathToFileURL } from "node:url";
import { expect, test } from "vitest";
import { config, part, REPOSITORY, tempFolder, writeFiles } from "../support/project";
import { attempt, commitAll, installPnpm, pack, readJson, run } from "./outside";

const TIMEOUT = 900_000;
const { devDependencies } = readJson(REPOSITORY, "package.json");

const PLUGIN = {
  "package.json": JSON.stringify({ name: "kit", version: "1.0.0", type: "module" }),
  // Without skipLibCheck, a declaration that names an unpublished package is an error and not a silent `any`.
  "tsconfig.json": JSON.stringify({
    compilerOptions: { strict: true, noEmit: true, target: "ES2023", module: "NodeNext" },
  }),
  "hostpack.config.ts": config(),
  "tools/shout.ts": part(
    "Tool",
    'description: "Shouts.", input: z.object({ text: z.string() }), effect: "read-only", run: ({ text }) => text.toUpperCase()',
  ),
  "use.ts": `import type { BuildResult } from "hostpack/api";
import type * as claude from "hostpack/claude";
import type { TestPlugin } from "hostpack/testing";
export const wrong: [BuildResult["ok"], TestPlugin["pluginRoot"], typeof claude?] = ["yes", 1];`,
  "hooks/_wrong.ts": part("Hook", 'event: "PreToolUse", tools: ["edit"], run: ({ tool }) => ({ deny: tool.command })'),
  "use.mjs": `import { build } from "hostpack/api";
import { parseShell } from "hostpack/shell";
import { testPlugin } from "hostpack/testing";
const plugin = await testPlugin("codex");
console.log((await build({})).ok, (await plugin.call("shout", { text: parseShell("(hi)").commands[0].name })).text);
await plugin.dispose();`,
};

async function installAndUse(source: string, env = {}) {
  const dir = tempFolder();
  writeFiles(dir, PLUGIN);
  const tools = ["zod", "typescript", "@types/node"].map((name) => `${name}@${devDependencies[name]}`);
  await run(dir, ["npm", "install", "--save-dev", source, ...tools], env);
  const exec = ["npm", "exec", "--no", "--"];

  expect(await run(dir, [...exec, "hostpack", "build"])).toContain("Built kit 1.0.0");
  expect(await run(dir, ["node", "use.mjs"])).toBe("true HI\n");
  const { output } = await attempt(dir, [...exec, "tsc"]);
  expect(output.match(/^\S.*/gm)).toEqual([
    expect.stringMatching(/^hooks\/_wrong\.ts.*Property 'command' does not exist/),
    expect.stringMatching(/^use\.ts.*'string' is not assignable to type 'boolean'/),
    expect.stringMatching(/^use\.ts.*'number' is not assignable to type 'string'/),
  ]);

  const project = tempFolder();
  await run(dir, [...exec, "hostpack", "init", project, "--no-install"]);
  const vendored = readJson(project, "package.json").devDependencies.hostpack.replace("file:", "");
  expect((await run(project, ["tar", "-tzf", vendored])).split("\n")).toEqual(
    expect.arrayContaining(["package/LICENSE", "package/bin/hostpack.js", "package/dist/index.d.ts"]),
  );
}

test(
  "hostpack installs from its tarball, and builds a plugin with working types",
  async () => {
    await installPnpm();
    await installAndUse(await pack("hostpack"));
  },
  TIMEOUT,
);

test(
  "hostpack installs from git, without the hosts, and builds a plugin with working types",
  async () => {
    const [repository, logs] = [tempFolder(), tempFolder()];
    await run(repository, ["git", "init", "--quiet"]);
    await commitAll(repository, REPOSITORY);
    await installAndUse(`git+${pathToFileURL(repository)}`, { npm_config_logs_dir: logs, npm_config_logs_max: "100" });

    // Every npm that took part logged there, and pnpm installs only what its lockfile names.
    const files = [...fs.readdirSync(logs).map((log) => path.join(logs, log)), path.join(REPOSITORY, "pnpm-lock.yaml")];
    const texts = files.map((file) => fs.readFileSync(file, "utf8"));
    expect(texts.slice(0, -1).join()).toContain("placeDep ROOT tsup@");
    const hosts = Object.keys(readJson(REPOSITORY, "test-hosts/package.json").dependencies);
    expect(hosts.filter((host) => texts.some((text) => text.includes(host)))).toEqual([]);
  },
  TIMEOUT,
);
