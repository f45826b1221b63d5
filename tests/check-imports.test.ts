import { expect, test } from "vitest";
import { importProblem } from "../scripts/check-imports";

test.each([
  ["runtime/src/a.ts", "@hostpack/compiler/build", false],
  ["hosts/src/a.ts", "@hostpack/runtime", false],
  ["compiler/src/a.ts", "hostpack/api", false],
  ["compiler/src/a.ts", "../../testing/src/index", false],
  ["core/src/a.ts", "node:fs", false],
  ["runtime/src/hook/a.ts", "zod", false],
  ["hosts/src/codex/codec.ts", "yaml", false],
  ["compiler/src/a.ts", "@hostpack/hosts/text/json", true],
  ["runtime/src/http/a.ts", "@modelcontextprotocol/server", true],
  ["hosts/src/codex/codec.ts", "../codec/patch", true],
])("%s importing %s is allowed: %s", (file, specifier, allowed) => {
  expect(importProblem(file, specifier) === undefined).toBe(allowed);
});
