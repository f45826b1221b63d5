import { test } from "vitest";
import { codex, ROOT, skill, standard } from "../../check/boxes";
import { expectErrorsWhereLost, hook, manifest, md, portable, server, TEXT } from "../../check/losses";

const CASES = {
  ...TEXT,
  "nested-skill": md("", "group/NAME/SKILL.md"),
  "no-dot-slash": (name) => [{ "more/a/SKILL.md": skill(name) }, { skills: "more" }],
  "linked-skill": (name) => [{ "more/SKILL.md": skill(name), "skills/a": { linkTo: "../more" } }],
  "keywords-text": manifest({ keywords: "a" }),
  "version-number": manifest({ version: 1 }),
  "other-name": manifest({ name: "kit" }),
  "plain-hook": hook(),
  "with-schema": hook({}, undefined, undefined, { $schema: "x" }),
  "half-second": hook({ timeout: 5.5 }),
  "exec-form": hook({ command: "node", args: [`${ROOT}/a.js`] }),
  "look-ahead": hook({}, "(?=Bash).*"),
  "shadowed-hook": (name) => [standard(hook()()[0], { name })],
  "plain-server": server({ args: ["./a.js"], cwd: "." }),
  "shell-line": server({ command: "node a.js", cwd: "." }),
  "no-cwd": server({ args: ["./a.js"] }),
  "root-in-args": server({ args: [`${ROOT}/a.js`] }),
  "portable-server": (name) => [standard(portable({})(name)[0], { name })],
  "extra-key": (name) => [standard(portable({ timeout: 5 })(name)[0], { name })],
};

test("check finds an error exactly where the host loses the part", () => expectErrorsWhereLost("codex", codex, CASES));
