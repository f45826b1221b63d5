import { test } from "vitest";
import { claude, hooks, ROOT, skill } from "../../check/boxes";
import { direct, expectErrorsWhereLost, hook, manifest, md, RUN, server, TEXT } from "../../check/losses";

const CASES = {
  ...TEXT,
  "nested-skill": md("", "group/NAME/SKILL.md"),
  "agents-folder": (name) => [{ "agents/a.md": skill(name) }, { agents: ["./agents"] }],
  "keywords-text": manifest({ keywords: "a" }),
  "version-number": manifest({ version: 1 }),
  "plain-hook": hook(),
  "absent-script": hook({ command: `node "${ROOT}/absent.js"` }),
  "relative-hook": hook({ command: "node a.js" }),
  "other-root": hook({ command: 'node "${PLUGIN_ROOT}/a.js"' }),
  "bad-regex": hook({}, "Bash("),
  "bad-event": hook({}, undefined, "preToolUse"),
  "bad-timeout": hook({ timeout: "5" }, undefined, "Stop"),
  "if-on-stop": hook({ if: "Bash(*)" }, undefined, "Stop"),
  "wrapped-inline": () => [{}, { hooks: hooks("Stop", { command: RUN }) }],
  "direct-script": direct((text) => text),
  "no-exec-bit": direct((plain) => ({ plain })),
  "crlf-script": direct((text) => text.replaceAll("\n", "\r\n")),
  "plain-server": server({ args: [`${ROOT}/a.js`] }),
  "relative-server": server({ args: ["./a.js"], cwd: ROOT }),
  "shell-line": server({ command: `node ${ROOT}/a.js` }),
  "number-in-env": server({ args: [`${ROOT}/a.js`], env: { N: 1 } }),
};

test("check finds an error exactly where the host loses the part", () =>
  expectErrorsWhereLost("claude", claude, CASES));
