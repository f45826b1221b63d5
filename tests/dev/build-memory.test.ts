import path from "node:path";
import { expect, test } from "vitest";
import { BuildMemory, type Reads } from "../../packages/compiler/src/load/build-memory";
import { planBuild } from "../../packages/compiler/src/plan/plan-build";
import { makeProject, part, writeFiles } from "../support/project";

class CountingMemory extends BuildMemory {
  ran: string[] = [];

  override keep<T>(slot: string, request: unknown, work: (reads: Reads) => Promise<T>): Promise<T> {
    return super.keep(slot, request, (reads) => {
      this.ran.push(slot.split(" ")[0] as string);
      return work(reads);
    });
  }
}

/** `code` has closures, which are never equal; what they make is in the files. */
const comparable = (plan) => ({
  ...plan,
  plugins: plan.plugins.map((each) => ({ ...each, code: each.code.programs })),
});

test("a build does again only the work whose sources changed, and plans what a cold build plans", async () => {
  const markdown = (body: string) => `---\ndescription: Use when asked.\n---\n${body}`;
  const coded = (body: string, before = "") => part("Skill", `description: "Use when asked.", body: ${body}`, before);
  const tool = (text: string) => part("Tool", `description: "A tool.", effect: "read-only", run: () => "${text}"`);
  const dir = makeProject({
    "skills/a/SKILL.md": markdown("1"),
    "skills/b/skill.ts": coded('"1"'),
    "skills/b/_text.md": "1",
    "tools/t.ts": tool("1"),
  });
  const memory = new CountingMemory();
  await planBuild({ dir }, { memory });
  const workAfter = async (file: string, text: string) => {
    writeFiles(dir, { [file]: text });
    memory.forget(path.join(dir, file));
    memory.ran = [];
    const plan = await planBuild({ dir }, { memory });
    expect(plan.files.length).toBeGreaterThan(0);
    expect(comparable(plan)).toEqual(comparable(await planBuild({ dir })));
    return memory.ran;
  };

  expect(await workAfter("skills/a/SKILL.md", markdown("2"))).toEqual([]);
  expect(await workAfter("skills/b/skill.ts", coded("text", 'import text from "./_text.md";'))).toEqual(["evaluation"]);
  expect(await workAfter("skills/b/_text.md", "2")).toEqual(["evaluation"]);
  expect(await workAfter("tools/t.ts", tool("2"))).toEqual(["evaluation", "programs"]);
  expect(await workAfter("tsconfig.json", "{}")).toEqual(["evaluation", "programs"]);
  // A module that can read files is never trusted to give the same again.
  await workAfter(
    "skills/b/skill.ts",
    coded('fs.readFileSync("skills/b/_text.md", "utf8")', 'import fs from "node:fs";'),
  );
  expect(await workAfter("skills/b/_text.md", "3")).toEqual(["evaluation"]);
});
