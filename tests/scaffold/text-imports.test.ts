import fs from "node:fs";
import path from "node:path";
import { expect, test } from "vitest";
import { hostpack, part, REPOSITORY, runProgram, tempFolder, writeFiles } from "../support/project";

test("a new project's Vitest gives an imported text file the text that the build gives it", async () => {
  const dir = tempFolder();
  await hostpack(["init", dir, "--no-install", "--name", "kit"]);
  writeFiles(dir, {
    "rules.md": "\ufeffUse `pnpm`.\r\n",
    "query.sql": "select 1\r\n",
    "hooks/rules.ts": part(
      "Hook",
      'event: "SessionStart", run: () => ({ context: rules + query })',
      'import rules from "../rules.md"; import query from "../query.sql?raw";',
    ),
    "test/rules.test.ts": `import { expect, test } from "vitest"; import hook from "../hooks/rules";
      test("rules", () => expect(hook.run().context).toBe("Use \`pnpm\`.\\nselect 1\\n"));`,
  });
  fs.mkdirSync(path.join(dir, "node_modules"));
  for (const [name, folder] of Object.entries({ hostpack: "packages/hostpack", vitest: "node_modules/vitest" }))
    fs.symlinkSync(fs.realpathSync(path.join(REPOSITORY, folder)), path.join(dir, "node_modules", name), "junction");
  const vitest = path.join(dir, "node_modules/vitest/vitest.mjs");
  const { code, stdout, stderr } = await runProgram(process.execPath, [vitest, "run", "rules"], { cwd: dir });
  expect(code, stdout + stderr).toBe(0);
});
