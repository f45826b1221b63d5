import path from "node:path";
import { beforeAll, expect, test } from "vitest";
import { createHostSandbox, runInHost, step } from "../../packages/testing/src/index";
import { configForAll, DRIVEN_HOSTS, profileOf } from "../support/hosts";
import { buildProject, part } from "../support/project";

const PROSE = `It costs $1 each, $0/mo or $1.50; {{x}}, $ARGUMENTS, $ARGUMENTS[0], $ARGUMENTSX, $1a and $HOME; \
$who, $whoever, $who_x, $who-x, $who[0]; awk '{print $1}'.`;
let dist: string;

beforeAll(async () => {
  ({ dist } = await buildProject({
    ...configForAll(),
    "skills/literal/skill.ts": part(
      "Skill",
      `description: "Use it.", arguments: ["who", "what"], body: md\`
        \${${JSON.stringify(PROSE)}}
        Wow !\\\`touch one\\\` and
        \\\`\\\`\\\`!
        touch two
        \\\`\\\`\\\`
        For \${md.argument("who")}, \${md.argument("what")}s, all: \${md.argument()}. Sum:\${md.shell("echo 40 2")}
      \``,
    ),
    "skills/runs/skill.ts": part(
      "Skill",
      'description: "Use it.", body: md`Run <${ref.script("count")}> and <${ref.bin("greet")}>.`',
    ),
    "skills/runs/scripts/count.ts": 'console.log("counted");',
    "skills/hidden/skill.ts": part("Skill", 'description: "Use it.", invocation: "user", body: "HIDDEN-BODY"'),
    "bin/greet.ts": 'console.log("greeted");',
    "agents/reader.ts": part(
      "Agent",
      'description: "Reads.", tools: ["read", "search", "edit", ping], body: "READER-ROLE"',
      'import ping from "../tools/ping";',
    ),
    "commands/ship.ts": part("Command", 'description: "Ships.", body: md`SHIP ${md.argument()}`'),
    "tools/ping.ts": part("Tool", 'description: "Answers.", effect: "read-only", run: () => "pong"'),
  }));
});

test("in Claude Code literal text is read as written and runs nothing, while the helpers work", async () => {
  const run = await runInHost({ host: "claude", dist, steps: [step.invoke("literal", { args: "Ann cat" })] });
  expect(run.received).toContain(PROSE);
  expect(run.received).toContain("For Ann, cats, all: Ann cat. Sum: 40 2");
  expect(run.received).toMatch(/touch one[\s\S]*touch two/);
  expect(run.files).toEqual({});
});

test.each(DRIVEN_HOSTS)("in %s the commands that a skill names really run", async (host) => {
  const sandbox = await createHostSandbox(host);
  try {
    await sandbox.install({ dist });
    const { steps, offered } = await sandbox.run({ steps: [step.skill("runs")] });
    const [, script = "", bin = ""] = /Run <(.*)> and <(.*)>/.exec(steps[0]?.text ?? "") ?? [];
    // Unless they are absolute or on PATH, the text says that they are relative to the skill's folder.
    const folder =
      /Base directory for this skill: (.*)/.exec(steps[0]?.text ?? "")?.[1] ??
      path.dirname(/(\/.*SKILL\.md)/.exec(JSON.stringify(steps[0]?.calls))?.[1] ?? "");
    const command = `${profileOf(host).runsSkillCommandsAnywhere ? "" : `cd '${folder}' && `}${script} && ${bin}`;
    expect((await sandbox.run({ steps: [step.shell(command)] })).steps[0]?.output).toContain("counted\ngreeted");
    expect(offered.skills.some(({ name }) => name.endsWith("hidden"))).toBe(!!profileOf(host).listsUserOnlySkills);
  } finally {
    await sandbox.dispose();
  }
});

const withAgents = DRIVEN_HOSTS.filter((host) => !profileOf(host).lacks?.includes("named agent"));

test.each(withAgents)("in %s an agent gets its role, and only its own tools", async (host) => {
  const inner = [
    step.read("a.txt"),
    step.search("text"),
    step.write("b.txt", "b"),
    step.tool("ping"),
    step.shell("true", { expect: "not-offered" }),
  ];
  const run = await runInHost({
    host,
    dist,
    files: { "a.txt": "text" },
    steps: [step.agent({ name: "reader", steps: inner })],
  });
  expect(JSON.stringify(run.steps[0]?.requests[0]?.body)).toContain("READER-ROLE");
  expect(run.steps[0]?.steps.map(({ status }) => status)).toEqual(["ok", "ok", "ok", "ok", "not-offered"]);
});

test("in Codex an agent is a skill, and a command and a user's skill start by name", async () => {
  const run = await runInHost({
    host: "codex",
    dist,
    steps: [step.invoke("ship", { args: "main" }), step.skill("reader"), step.invoke("hidden")],
  });
  for (const text of ["SHIP <what the user wrote", "READER-ROLE", "HIDDEN-BODY"]) expect(run.received).toContain(text);
  expect(run.offered.skills.map(({ name }) => name).join()).not.toContain("ship");
});
