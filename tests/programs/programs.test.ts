import fs from "node:fs";
import path from "node:path";
import { expect, onTestFinished, test, vi } from "vitest";
import { findProgram, killGroup, runInGroup } from "../../packages/programs/src";
import { tempFolder, writeFiles } from "../support/project";

const node = (script: string, options = {}) =>
  runInGroup(process.execPath, ["-e", script], {
    timeout: 60_000,
    attend({ pid, stdin }) {
      onTestFinished(() => killGroup(pid));
      stdin.end();
    },
    ...options,
  });

test("a program is found in the first absolute folder on PATH that has it", () => {
  const [relative, plain, first, second] = [tempFolder(), tempFolder(), tempFolder(), tempFolder()];
  const file = process.platform === "win32" ? "tool.cmd" : "tool";
  for (const folder of [relative, first, second]) fs.writeFileSync(path.join(folder, file), "", { mode: 0o755 });
  writeFiles(plain, { tool: "" });
  vi.stubEnv("PATH", [path.relative(".", relative), plain, first, second].join(path.delimiter));
  onTestFinished(() => void vi.unstubAllEnvs());
  expect([findProgram("tool"), findProgram("other")]).toEqual([path.join(first, file), undefined]);
});

test("a program gets only the environment that it is given, and its output comes back whole", async () => {
  const ended = await node("console.log(process.env.ONLY, process.env.VITEST); process.exitCode = 3", {
    env: { ONLY: "this" },
  });
  expect(ended).toEqual({ exitCode: 3, stdout: "this undefined\n", stderr: "", timedOut: false, heldPipes: false });
});

test("a process that a program leaves running with its pipes does not hold up the result", async () => {
  const stray = 'child_process.spawn(process.execPath, ["-e", "setInterval(() => {}, 1000)"], { stdio: "inherit" })';
  expect(await node(`${stray}.unref(); console.log("done")`)).toMatchObject({ exitCode: 0, stdout: "done\n" });
});

test("a program that cannot start gives the system's error", async () => {
  await expect(node("", { cwd: path.join(tempFolder(), "absent") })).rejects.toMatchObject({ code: "ENOENT" });
});
