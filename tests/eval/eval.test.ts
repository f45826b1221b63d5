import fs from "node:fs";
import path from "node:path";
import { expect, test } from "vitest";
import { codexSkillDetection } from "../../packages/hosts/src/codex/testing/skill-detection";
import { score } from "../../packages/testing/src/eval/score";
import { buildProject, hostpack, listFiles, makeProject, part } from "../support/project";

const ACCESS = ["--host", "claude", "--model", "m", "--base-url", "http://127.0.0.1:9"];
const skill = (more = "") => part("Skill", `description: "Greets.", body: "Hello.", ${more}`);
// No host is on this PATH, so nothing here gets as far as a request.
const run = (args) => hostpack(["eval", ...args], { env: { PATH: "" } });

test("prompts come from code or frontmatter, and ship in no box", async () => {
  const { dist, diagnostics } = await buildProject({
    "skills/a/skill.ts": skill(`evals: { shouldFire: ["PRIVATE-PROMPT"] }`),
    "skills/b/SKILL.md": "---\ndescription: B.\nevals:\n  shouldNotFire:\n    - PRIVATE-PROMPT\n---\nText.\n",
    "hooks/start.ts": part(
      "Hook",
      'event: "SessionStart", run: () => ({ context: md`Use ${a}.` })',
      'import a from "../skills/a/skill";',
    ),
  });
  expect(diagnostics).toEqual([]);
  for (const file of listFiles(dist))
    expect(fs.readFileSync(path.join(dist, file), "utf8"), file).not.toMatch(/PRIVATE-PROMPT|evals/);
});

test.each([
  [["--host", "claude", "--model", "m"], "--base-url is missing"],
  [ACCESS.slice(2), "--host is missing"],
  [[...ACCESS, "--key-env", "sk-typed-by-mistake"], "not the key itself"],
  [[...ACCESS.slice(0, 5), "http://me:sk-typed-by-mistake@127.0.0.1:9"], "no user name"],
  [[...ACCESS.slice(0, 5), "ftp://127.0.0.1:9"], "takes an https URL"],
  [[...ACCESS, "--threshold", "0"], "above 0"],
  [[...ACCESS, "--runs", "1.5"], "whole number"],
])("wrong usage: %j", async (args, message) => {
  const { code, stderr } = await run(args);
  expect([code, stderr]).toEqual([2, expect.stringContaining(message)]);
  expect(stderr).not.toContain("sk-typed");
});

test.each([
  ["no prompts", skill(), [], "eval-no-prompts"],
  ["a skill of another host", skill(`hosts: ["codex"], evals: { shouldFire: ["x"] }`), [], "eval-no-prompts"],
  ["an unknown skill", skill(`evals: { shouldFire: ["x"] }`), ["--skill", "gret"], "eval-no-prompts"],
  ["a misspelt key", skill(`evals: { shouldFires: ["x"] }`), [], "option-unknown"],
  ["a missing host", skill(`evals: { shouldFire: ["x"] }`), [], "eval-host-failed"],
])("%s is no pass", async (_name, source, flags, expected) => {
  const { code, stdout } = await run([makeProject({ "skills/greet/skill.ts": source }), ...ACCESS, ...flags, "--json"]);
  expect([code, JSON.parse(stdout).diagnostics[0].code]).toEqual([1, expected]);
});

test.each([
  ["FFFF-", true, "pass"],
  ["FFF--", true, "fail"],
  ["FFFF?", true, "pass"],
  ["FFF-?", true, "inconclusive"],
  ["FF--?", true, "fail"],
  ["----F", false, "pass"],
  ["---FF", false, "fail"],
  ["?????", false, "inconclusive"],
  ["-????", false, "inconclusive"],
])("the runs %s (fired, silent, unobserved) with shouldFire %s give %s at 80%%", (runs, shouldFire, verdict) => {
  const trials = [...runs].map((mark) =>
    mark === "?" ? { observed: false, reason: "Down." } : { observed: true, fired: mark === "F", skills: [] },
  );
  expect(score({ shouldFire }, trials, 0.8).verdict).toBe(verdict);
});

test("in Codex a skill is chosen by any read of its file, and not by a look at its folder or a namesake", () => {
  const root = "/h/.codex/plugins/cache/m/kit/1.0.0/skills";
  const offered = ["greet", "greet-team"].map((name) => ({ name, path: `${root}/${name}/SKILL.md` }));
  const chosen = (item) => codexSkillDetection.chosenSkills({ input: [item] }, offered).map(({ name }) => name);
  const shell = (input) => chosen({ type: "function_call", arguments: JSON.stringify(input) });
  expect(shell({ cmd: `cat "${root}/greet-team/SKILL.md"` })).toEqual(["greet-team"]);
  expect(shell({ cmd: "cat SKILL.md", workdir: `${root}/greet` })).toEqual(["greet"]);
  expect(shell({ cmd: `type ${root}/greet/SKILL.md`.replaceAll("/", "\\") })).toEqual(["greet"]);
  expect(chosen({ type: "custom_tool_call", input: `tools.exec_command({cmd:"cat ${root}/greet/SKILL.md"})` })).toEqual(
    ["greet"],
  );
  expect(shell({ cmd: `ls ${root}/greet` })).toEqual([]);
  expect(shell({ cmd: "cat skills/greet/SKILL.md" })).toEqual([]);
});
