import { spawnSync } from "node:child_process";
import fs from "node:fs";
import path from "node:path";
import { beforeAll, describe, expect, test } from "vitest";
import { tempFolder } from "../support/project";
import { imported, json, manifest, markdown, SERVER, skill } from "./support";

const MANIFEST = { ".claude-plugin/plugin.json": manifest() };
const server = (entry) => json({ mcpServers: { depot: entry } });

describe("text", () => {
  const TALLY = skill(
    "tally",
    "Call `mcp__plugin_kit_depot__count`, then kit:counter and /kit:go with the Bash tool.\n" +
      "Run ${CLAUDE_PLUGIN_ROOT}/scripts/a.sh and ${CLAUDE_SKILL_DIR}/b.sh.\n",
  );
  const MORE = 'Run "${CLAUDE_PLUGIN_ROOT}/scripts/a.sh", not ${CLAUDE_PLUGIN_ROOT}/sample.sh. Use AskUserQuestion.\n';
  let kit: Awaited<ReturnType<typeof imported>>;
  beforeAll(async () => {
    kit = await imported({
      ...MANIFEST,
      ".mcp.json": server({ command: "node", args: ["${CLAUDE_PLUGIN_ROOT}/server.cjs"] }),
      "server.cjs": SERVER,
      "scripts/a.sh": "#!/bin/sh\n",
      "notes/how.md": "See ${CLAUDE_PLUGIN_ROOT}/scripts/a.sh and mcp__plugin_kit_depot__count.\n",
      "skills/tally/SKILL.md": TALLY,
      "skills/tally/b.sh": "#!/bin/sh\n",
      "skills/tally/more.md": MORE,
      "agents/counter.md": markdown(
        "name: counter\ndescription: Counts.\ntools: Read, Bash, mcp__plugin_kit_depot__count",
        "Read ${CLAUDE_PLUGIN_ROOT}/notes/how.md\n",
      ),
      "commands/go.md": markdown("description: Goes.", '```!\n"${CLAUDE_PLUGIN_ROOT}/scripts/a.sh" $ARGUMENTS\n```\n'),
    });
  });

  test("stays as it is in its own box", () => {
    expect(kit.read("dist/claude/kit/skills/tally/SKILL.md")).toBe(TALLY);
    expect(kit.read("dist/claude/kit/skills/tally/more.md")).toBe(MORE);
  });

  test("names folders, tools and parts as the box does", () => {
    const text = kit.read("dist/codex/kit/skills/tally/SKILL.md");
    expect(text).toContain("Call `mcp__depot__count`, then kit:counter and $kit:go with the shell tool.");
    expect(text).toContain("Run <skill-dir>/../../scripts/a.sh and <skill-dir>/b.sh.");
    expect(text).toContain("<skill-dir> stands for");
    expect(kit.read("dist/agent-plugins/kit/skills/tally/SKILL.md")).not.toMatch(/CLAUDE|mcp__/);
  });

  test("is translated in other files too, apart from samples", () => {
    expect(kit.read("dist/codex/kit/skills/tally/more.md")).toContain(
      'Run "<skill-dir>/../../scripts/a.sh", not ${CLAUDE_PLUGIN_ROOT}/sample.sh.',
    );
    expect(kit.read("dist/codex/kit/notes/how.md")).toContain("See <file-dir>/../scripts/a.sh and mcp__depot__count.");
  });

  test("has the model run an inline command", () => {
    expect(kit.read("dist/codex/kit/skills/go/SKILL.md")).toMatch(
      /Run this now.*```sh\n"<skill-dir>\/..\/..\/scripts\/a.sh" <what the user wrote/s,
    );
  });

  test("gets a preamble without Claude Code's names for tools", () => {
    expect(kit.read("dist/codex/kit/skills/counter/SKILL.md")).toContain(
      "Use nothing beyond: read tools, shell tools, mcp__depot__count.",
    );
  });

  test("is reported where it cannot be translated", () => {
    expect(kit.said("import-host-word").split("\n").sort()).toEqual([
      "skills/tally/more.md mentions AskUserQuestion, which other hosts lack or know by another name.",
      "skills/tally/more.md uses ${CLAUDE_PLUGIN_ROOT}, which no host fills in there.",
    ]);
    expect(kit.said("host-syntax")).toContain("The agent counter names the plugin's folder");
  });
});

test("a path follows a skill that has moved up from a group", async () => {
  const kit = await imported({
    ...MANIFEST,
    "skills/lang/de/SKILL.md": skill("de"),
    "skills/lang/de/notes.txt": "x\n",
    "commands/german.md": markdown("description: German.", "Read ${CLAUDE_PLUGIN_ROOT}/skills/lang/de/SKILL.md.\n"),
  });
  expect(kit.read("dist/codex/kit/skills/german/SKILL.md")).toContain("<skill-dir>/../../skills/de/SKILL.md.");
  expect(kit.has("dist/claude/kit/skills/lang/de/SKILL.md")).toBe(true);
});

test.skipIf(process.platform === "win32")("a server starts in the project, with all that it imports", async () => {
  const kit = await imported({
    ...MANIFEST,
    ".mcp.json": server({ command: "node", args: ["${CLAUDE_PLUGIN_ROOT}/server/main.cjs", "./data"] }),
    "server/main.cjs": 'require("../hooks/lib/report");\n',
    "hooks/lib/report.js": 'require("../../agents/shared.cjs"); require("../../skills/my_notes/x");\n',
    "skills/my_notes/SKILL.md": skill("my_notes"),
    "skills/my_notes/x.js": "",
    "agents/shared.cjs":
      "console.log(JSON.stringify([process.cwd(), process.argv[2], process.env.CLAUDE_PLUGIN_ROOT]));",
  });
  const project = fs.realpathSync(tempFolder());
  for (const file of ["codex/kit/.mcp.json", "agent-plugins/kit/mcp.json"]) {
    const root = fs.realpathSync(path.dirname(path.join(kit.dist, file)));
    const { args, env } = kit.parsed(`dist/${file}`).mcpServers.depot;
    const start = [args.map((arg) => arg.replace("${PLUGIN_ROOT}", root)), { cwd: root, stdio: "inherit" }];
    const host = `require("child_process").spawnSync(process.execPath, ...${JSON.stringify(start)})`;
    const options = { cwd: project, env: { PATH: process.env.PATH, PWD: project, ...env } };
    const { stdout, stderr } = spawnSync(process.execPath, ["-e", host], options);
    expect(`${stderr}${stdout}`.trim()).toBe(JSON.stringify([project, "./data", root]));
  }
});

test("a Python hook keeps the modules that it imports", async () => {
  const hooks = [{ type: "command", command: "python3 ${CLAUDE_PLUGIN_ROOT}/hooks/main.py" }];
  const kit = await imported({
    ...MANIFEST,
    "hooks/hooks.json": json({ hooks: { Stop: [{ hooks }] } }),
    "hooks/main.py": "from commands.rules import load\n",
    "commands/__init__.py": "",
    "commands/rules.py": "from . import (\n  words,\n)\n",
    "commands/words.py": "",
  });
  for (const file of ["__init__", "rules", "words"]) expect(kit.has(`dist/codex/kit/commands/${file}.py`)).toBe(true);
});
