import { expect, test } from "vitest";
import { importProblem } from "../../scripts/check-imports";

test.each([
  ["runtime/src/a.ts", "@hostpack/compiler", false],
  ["hosts/src/a.ts", "@hostpack/runtime", false],
  ["compiler/src/a.ts", "hostpack/api", false],
  ["compiler/src/a.ts", "../../testing/src/index", false],
  ["core/src/a.ts", "node:fs", false],
  ["runtime/src/hook/a.ts", "zod", false],
  ["hosts/src/codex/runtime.ts", "yaml", false],
  ["hosts/src/codex/runtime.ts", "@hostpack/host-kit", false],
  ["host-kit/src/packing/body.ts", "@hostpack/hosts", false],
  ["host-kit/src/packing/body.ts", "../../../hosts/src/claude/syntax", false],
  ["compiler/src/a.ts", "@hostpack/hosts/claude/syntax", false],
  ["hosts/src/shared.ts", "./claude/syntax", false],
  ["hosts/src/index.ts", "./claude/index", true],
  ["compiler/src/a.ts", "@hostpack/text", true],
  ["runtime/src/http/a.ts", "@modelcontextprotocol/server", true],
  ["hosts/src/codex/runtime.ts", "@hostpack/host-kit/runtime", true],
])("%s importing %s is allowed: %s", (file, specifier, allowed) => {
  expect(importProblem(file, specifier) === undefined).toBe(allowed);
});
