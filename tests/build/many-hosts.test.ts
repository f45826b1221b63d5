// What the reports say of a plugin that builds every box.
import { expect, test } from "vitest";
import { labKitForAll } from "../support/lab-kit-for-all";
import { hostpack } from "../support/project";

const dir = labKitForAll();

test("the build's summary fits a screen, and names each box and the hosts that were not run", async () => {
  const { code, stdout, stderr } = await hostpack(["build"], { cwd: dir });
  const lines = (stderr + stdout).trimEnd().split("\n");
  expect(code).toBe(0);
  expect(lines.length).toBeLessThanOrEqual(24);
  expect(lines.filter(({ length }) => length > 100)).toEqual([]);
  expect(stdout).toMatch(/^ {2}cursor .* not run in Cursor$/m);
  expect(stdout).toMatch(/^ {2}mcpb .* not run in Claude Desktop\n +left out: skill hello/m);
});

test("inspect names the one host that lacks a hook, and not all the others", async () => {
  const { stdout } = await hostpack(["inspect", dir]);
  expect(stdout).toMatch(/hook guard +before a tool runs; not in Claude Desktop;/);
});
