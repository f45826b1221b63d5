import fs from "node:fs";
import path from "node:path";
import { expect, test } from "vitest";
import { CLI, hostpack, listFiles, runProgram, tempFolder, writeFiles } from "../support/project";

const original = tempFolder();
writeFiles(original, { "skills/hello/SKILL.md": "---\nname: hello\ndescription: Use it.\n---\nHello.\n" });
const COMMANDS = { init: ["init", "kit", "--no-install"], import: ["import", original, "kit"] };
const filesIn = (cwd: string) => listFiles(path.join(cwd, "kit")).filter((file) => !file.startsWith(".git/"));

/** Runs a command that is killed as it makes its nth call of one of Node's file functions on the new project. */
async function killed(args: string[], call: string, nth: number) {
  const [cwd, preload] = [tempFolder(), path.join(tempFolder(), "kill.cjs")];
  fs.writeFileSync(
    preload,
    `const fs = require("fs"), real = fs.${call}; let calls = 0;
    fs.${call} = (...given) => {
      if (String(given[0]).includes(".hostpack-unfinished") && ++calls === ${nth}) process.kill(process.pid, "SIGKILL");
      return real(...given);
    };`,
  );
  expect((await runProgram(process.execPath, ["--require", preload, CLI, ...args], { cwd })).code).not.toBe(0);
  expect(filesIn(cwd).join()).toContain(".hostpack-unfinished");
  return cwd;
}

test.each(Object.keys(COMMANDS))("%s starts again after a kill while it writes, moves or finishes", async (name) => {
  const [args, whole] = [COMMANDS[name], tempFolder()];
  await hostpack(args, { cwd: whole });
  for (const [call, nth] of Object.entries({ mkdirSync: 4, renameSync: 4, rmSync: 1 })) {
    const cwd = await killed(args, call, nth);
    expect((await hostpack(args, { cwd })).code, call).toBe(0);
    expect(filesIn(cwd), call).toEqual(filesIn(whole));
  }
});

test("what a killed install left is cleared, but not the author's work since", async () => {
  const cwd = await killed(COMMANDS.init, "rmSync", 1);
  writeFiles(cwd, { "kit/node_modules/half/index.js": "" });
  const readme = fs.readFileSync(path.join(cwd, "kit/README.md"));
  for (const file of ["kit/hooks/mine.ts", "kit/README.md"]) {
    writeFiles(cwd, { [file]: "Mine." });
    expect(await hostpack(COMMANDS.init, { cwd })).toMatchObject({ code: 1 });
    expect(fs.readFileSync(path.join(cwd, file), "utf8")).toBe("Mine.");
    fs.rmSync(path.join(cwd, file));
  }
  writeFiles(cwd, { "kit/README.md": readme });
  expect((await hostpack(COMMANDS.init, { cwd })).code).toBe(0);
});
