import { expect, test } from "vitest";
import { build } from "../../packages/compiler/src/build";
import { buildProject, makeProject, part } from "../support/project";

const markdown = (keys: string) => `---\ndescription: Does it.\n${keys}\n---\nBody\n`;

test("a host's block renames a part in that host, and references follow", async () => {
  const { read, diagnostics } = await buildProject({
    "skills/My_Skill/SKILL.md": markdown("claude: { name: Title }\ncodex: { name: mine }\ncopilot: { name: my-skill }"),
    "skills/My_Skill/scripts/go.ts": "console.log(1);",
    "agents/team/file.md": markdown("claude: { name: reviewer }"),
    "commands/user.md": markdown("copilot: { name: user-command }"),
    "skills/user/skill.ts": part(
      "Skill",
      'description: "d", body: md`${ref.skill("My_Skill")} ${ref.agent("team/file")}`',
    ),
  });
  expect(read("claude/kit/skills/My_Skill/SKILL.md")).toContain("name: Title\n");
  expect(read("claude/kit/agents/team/file.md")).toContain("name: reviewer\n");
  expect(read("claude/kit/skills/user/SKILL.md")).toContain("kit:My_Skill kit:team:reviewer");
  expect(read("codex/kit/skills/My_Skill/SKILL.md")).toContain("name: mine\n");
  expect(read("codex/kit/skills/user/SKILL.md")).toContain("kit:mine kit:team-file");
  expect(read("agent-plugins/kit/skills/my-skill/SKILL.md")).toContain("name: my-skill\n");
  expect(read("agent-plugins/kit/skills/my-skill/scripts/go.cjs")).toContain("console.log(1)");
  expect(read("agent-plugins/kit/skills/user/SKILL.md")).toContain("my-skill team-file");
  expect(read("agent-plugins/kit/com.github.copilot/commands/user-command.md")).toContain("Body");
  expect(diagnostics.filter(({ code }) => code === "name-shadowed").map(({ boxes }) => boxes)).toEqual([["claude"]]);
});

test("a name that becomes a path must be one step", async () => {
  const { diagnostics } = await build({ dir: makeProject({ "commands/a.md": markdown("copilot: { name: ../b }") }) });
  expect(diagnostics).toContainEqual(expect.objectContaining({ code: "name-invalid", file: "commands/a.md" }));
});
