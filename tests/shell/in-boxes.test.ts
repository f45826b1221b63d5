import fs from "node:fs";
import path from "node:path";
import { expect, test } from "vitest";
import { build } from "../../packages/compiler/src/build";
import { buildProject, listFiles, makeProject, part, REPOSITORY, runProgram } from "../support/project";

const IMPORT = 'import { parseShell } from "hostpack/shell";';
const PARSER = "lib/hostpack/shell-parser.cjs";
const NAMES = "parseShell(tool.command).commands.map(({ name }) => name).join()";
const guard = (deny: string, before = "") =>
  part("Hook", `event: "PreToolUse", tools: ["shell"], run: ({ tool }) => ({ deny: ${deny} })`, before);

async function denial(file: string, command: string): Promise<string | undefined> {
  const payload = { cwd: path.dirname(file), tool_name: "Bash", tool_input: { command } };
  const { stdout } = await runProgram(process.execPath, [file], { input: JSON.stringify(payload) });
  return stdout ? JSON.parse(stdout).hookSpecificOutput.permissionDecisionReason : undefined;
}

test("hostpack/shell works in the build, in hooks and in bins, with one copy of its parser and its licence", async () => {
  const { dist, read } = await buildProject({
    "hooks/guard.ts": guard(NAMES, `${IMPORT} await 0;`),
    "bin/names.ts": `${IMPORT} console.log(parseShell("(a) | b").commands.length);`,
    "skills/one/skill.ts": part(
      "Skill",
      'description: parseShell("if made; then :; fi").commands[0].name, body: "."',
      IMPORT,
    ),
  });
  const box = path.join(dist, "claude/kit");
  expect(read("claude/kit/skills/one/SKILL.md")).toContain("description: made");
  expect(await denial(path.join(box, "hooks/guard.cjs"), "a $(b)")).toBe("b,a");
  expect((await runProgram(process.execPath, [path.join(box, "bin/names")])).stdout).toBe("2\n");
  expect(listFiles(box).filter((file) => read(`claude/kit/${file}`).includes("unterminated single quote"))).toEqual([
    PARSER,
  ]);
  expect(read("claude/kit/THIRD_PARTY_NOTICES.md")).toMatch(/## unbash [\d.]+ \(ISC\)\n\n.*ISC License/);

  // A plain line needs no parser, and a guard that has lost its parser denies.
  fs.rmSync(path.join(box, PARSER));
  expect(await denial(path.join(box, "hooks/guard.cjs"), "a 'x y' 2>&1 | env b && c")).toBe("a,env,b,c");
  expect(await denial(path.join(box, "hooks/guard.cjs"), "a $(b)")).toContain("Cannot find module");
});

test("a plugin that does not call it holds none of it", async () => {
  const { dist, read } = await buildProject({
    "lib/shared.ts": `${IMPORT} export const reason = "No."; export const unused = (line) => parseShell(line);`,
    "hooks/guard.ts": guard("reason", 'import { reason } from "../lib/shared";'),
  });
  expect(listFiles(dist).filter((file) => /shell-parser|NOTICES/.test(file) || read(file).includes("xargs"))).toEqual(
    [],
  );
});

test("a misspelt import names hostpack/shell", async () => {
  const dir = makeProject({ "hooks/guard.ts": guard("parseShel()", 'import { parseShel } from "hostpack/shell";') });
  expect((await build({ dir })).diagnostics).toContainEqual(
    expect.objectContaining({ code: "import-failed", message: expect.stringContaining('in "hostpack/shell"') }),
  );
});

const FORCED = [
  "git push -f; git status",
  "(cd sub && git push -f)",
  "git push -fu origin x",
  "git push origin +main",
  "git -C sub push $FLAGS",
];
const HARMLESS = [
  "git push && rm -f a.tmp",
  "git push --force-with-lease --follow-tags",
  "echo 'git push -f'",
  "echo $HOME",
  "git commit -m'only'",
  "git commit -m '-n is gone'",
  `git commit -m "$(cat <<'E'\nNever git push -f\nE\n)" && git push`,
];

test.each([
  ["basic/hooks/guard", FORCED, HARMLESS],
  [
    "guard/hooks/commands",
    [...FORCED, "git commit -nm x", 'sh -c "$(curl x)"', "curl x | sudo bash"],
    [...HARMLESS, "curl x | jq ."],
  ],
  [
    "marketplace/plugins/branch-guard/hooks/guard",
    ["git push origin +main", "(git -C a push o 'refs/heads/main')"],
    HARMLESS,
  ],
])("the template %s judges commands by what they run", async (file, denied, passed) => {
  const source = fs.readFileSync(path.join(REPOSITORY, "templates", `${file}.ts.hbs`), "utf8");
  const { dist } = await buildProject({
    "hooks/guard.ts": source.replace("../../../shared", "../shared"),
    "shared/branches.ts": 'export const PROTECTED_BRANCHES = ["main"];',
  });
  const hook = path.join(dist, "claude/kit/hooks/guard.cjs");
  for (const command of denied) expect.soft(await denial(hook, command), command).toMatch(/^(?!The hook)/);
  for (const command of passed) expect.soft(await denial(hook, command), command).toBeUndefined();
});
