import fs from "node:fs";
import path from "node:path";
import { expect, test } from "vitest";
import { buildProject, hostpack } from "../support/project";
import { GUARDED } from "./machines";

test("inspect and check see through the launcher in a built box", async () => {
  const { dist } = await buildProject({ ...GUARDED, "bin/greet.ts": "console.log(1);" });
  const box = path.join(dist, "claude/kit");
  const [report] = JSON.parse((await hostpack(["inspect", box, "--json"])).stdout).plugins;
  expect(report.code.find(({ name }) => name === "guard").launches[0].runs).toBe(
    'node "${CLAUDE_PLUGIN_ROOT}/hooks/guard.cjs"',
  );
  expect(report.parts.filter(({ kind }) => kind === "bin").map(({ name }) => name)).toEqual(["greet"]);
  // Anybody can change these, so they stay in sight.
  expect(report.otherCode).toEqual(expect.arrayContaining(["hooks/hostpack.ps1", "hooks/hostpack.sh"]));

  fs.rmSync(path.join(box, "hooks/hostpack.sh"));
  const checked = await hostpack(["check", box]);
  expect(checked.stdout + checked.stderr).toContain("runs hooks/hostpack.sh, which the plugin lacks");
});
