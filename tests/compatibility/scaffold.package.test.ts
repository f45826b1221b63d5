import fs from "node:fs";
import path from "node:path";
import { expect, test } from "vitest";
import { installPnpm, pack, run } from "../packaging/outside";
import { tempFolder } from "../support/project";

test("a project that 0.1.0 scaffolded type-checks and passes its tests, unedited, with today's package", async () => {
  const dir = tempFolder();
  fs.cpSync(path.join(import.meta.dirname, "fixtures/scaffold"), dir, { recursive: true });
  await installPnpm();
  fs.cpSync(await pack("hostpack"), path.join(dir, "vendor/hostpack-0.1.0.tgz"));
  await run(dir, ["npm", "install", "--include=dev"]);

  expect(await run(dir, ["npm", "run", "typecheck", "--", "--listFiles"])).toContain("/titles.ts");
  expect(await run(dir, ["npm", "test"])).toMatch(/Tests +9 passed \(9\)/);
  expect(await run(dir, ["npm", "run", "check"])).toContain("Passed: 0 errors, 0 warnings");
}, 600_000);
