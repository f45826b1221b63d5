import fs from "node:fs";
import path from "node:path";
import { expect, test, vi } from "vitest";
import { config, makeProject, tempFolder, writeFiles } from "../support/project";
import { programFolder, sandboxed } from "./sandboxed";

const withPrograms = (scripts: Record<string, string>, links = {}) => ({
  PATH: programFolder({ node: process.execPath, ...links }, scripts),
});

test("no host, a missing host, a missing box, a broken source and wrong flags are each named", async () => {
  const { json, text } = await sandboxed("codex");
  const dir = makeProject();
  for (const command of ["install", "uninstall", "doctor"])
    expect(await json(dir, [command], withPrograms({}))).toMatchObject({ code: 1, findings: ["error host-missing"] });
  expect((await json(dir, ["install", "--host", "codex,claude"])).said).toBe("Claude Code was not found.");
  expect((await json(dir, ["install"], { HOSTPACK_CODEX_BIN: dir })).said).toContain("is not a program");
  expect(await text(dir, ["install", "--timeout", "soon"])).toMatchObject({ code: 2 });
  expect(await text(dir, ["uninstall", "--plugin", "other"])).toMatchObject({ code: 2 });
  expect(await text(dir, ["install", "--plugin", "other"])).toMatchObject({ code: 2 });
  expect(fs.existsSync(path.join(dir, "dist"))).toBe(false);

  writeFiles(dir, { "hostpack.config.ts": config('boxes: ["claude"]') });
  expect(await json(dir, ["install"])).toMatchObject({ code: 1, said: expect.stringContaining("the codex box") });
  writeFiles(dir, { "hostpack.config.ts": "broken {{" });
  expect(await json(dir, ["install"])).toMatchObject({ code: 1, findings: ["error syntax-error"] });
  expect(await json(tempFolder(), ["doctor"])).toMatchObject({ code: 0, findings: ["note config-missing"] });
});

test("a host that hangs is stopped with all that it started, and the others are still served", async () => {
  const { sandbox, json } = await sandboxed("codex");
  const beats = path.join(tempFolder(), "beats");
  const beat = `setInterval(() => require("fs").appendFileSync(${JSON.stringify(beats)}, "."), 20)`;
  const claude = `require("child_process").spawn(process.execPath, ["-e", ${JSON.stringify(beat)}], { stdio: "inherit" });`;
  const copilot = 'console.error("\\x1b[31munknown command\\x1b[0m\\nplugin"); process.exit(2);';
  const programs = withPrograms({ claude, copilot }, { codex: sandbox.binary });
  const result = await json(makeProject(), ["install", "--timeout", "8"], programs);
  expect(result).toMatchObject({ code: 1, hosts: [{ plugins: [] }, { plugins: ["kit"] }, { plugins: [] }] });
  expect(result.said.split("\n")).toEqual([
    "`claude plugin marketplace list --json` gave no answer in 8 s, and was stopped.",
    "`copilot plugin marketplace list --json` ended with 2: unknown command plugin",
  ]);
  const { size } = fs.statSync(beats);
  await expect(vi.waitUntil(() => fs.statSync(beats).size > size, 500)).rejects.toThrow("Timed out");
});

test("versions are compared as numbers, and a host's word is not taken for an install", async () => {
  const { json } = await sandboxed("codex");
  const host = (version: string, list: string) =>
    `console.log(process.argv[2] === "--version" ? "${version}" : ${JSON.stringify(list)});`;
  const programs = withPrograms({ claude: host("2.1.99", "[update] available\n[]"), copilot: host("1.0.1000", "{}") });
  const dir = makeProject();
  const { findings, said } = await json(dir, ["doctor"], programs);
  expect(findings).toEqual(["warning host-version", "error not-installed", "note host-version", "error host-failed"]);
  expect(said).toMatch(/2\.1\.99 is older than 2\.1\.138.*1\.0\.1000 is newer.*a form that hostpack does not know/s);
  expect(await json(dir, ["install", "--host", "claude"], programs)).toMatchObject({
    code: 1,
    said: "Claude Code accepted the install of kit, but does not list it.",
  });
});
