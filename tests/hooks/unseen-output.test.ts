import { expect, test } from "vitest";
import { buildProject, part } from "../support/project";

test("the build says which output of a command a replaceOutput hook cannot reach", async () => {
  const notes = async (result: string) => {
    const source = part("Hook", `event: "PostToolUse", tools: ["shell"], run: () => ({ ${result}: "x" })`);
    return (await buildProject({ "hooks/redact.ts": source })).diagnostics.map(({ message }) => message).join("\n");
  };
  const said = await notes("replaceOutput");
  expect(said).toMatch(/Claude Code differs on replaceOutput.*a command that fails/);
  expect(said).toMatch(/Codex differs on replaceOutput.*still running/);
  expect(await notes("context")).not.toContain("replaceOutput");
});
