import { beforeAll, expect, test } from "vitest";
import { BUILT_IN_HOSTS } from "../../packages/compiler/src/hosts";
import { createHostSandbox, runInHost, step } from "../../packages/testing/src/index";
import { buildProject, config, part } from "../support/project";

const filler = (length: number, mark = "TAIL") => `${"Keep it dry. ".repeat(length).slice(0, length - 4)}${mark}`;
const FILLER = `const filler = ${filler};`;
const skill = (body: string, options = "") => part("Skill", `description: "Use it.", body: md\`${body}\`, ${options}`);
const inline = (command: string) => skill(`BODY-MARK <\${md.shell(${JSON.stringify(command)})} > END`);
const READ_ONLY = [
  "git status --short --branch",
  "git log --oneline -n 5 | head -3 | wc -l",
  "git diff --stat --cached HEAD~1 2>/dev/null",
  "git branch --show-current; git rev-parse --abbrev-ref HEAD; git show --name-only",
  "pwd && date && ls -la && cat missing.txt",
];
const rule = (filter: string) =>
  `${JSON.stringify({ hooks: { PreToolUse: [{ matcher: "Bash", hooks: [{ type: "command", command: "exit 2", if: filter }] }] } })}`;
let dist: string;

beforeAll(async () => {
  ({ dist } = await buildProject({
    "hostpack.config.ts": config(`server: { instructions: "${filler(4097, "ORDR")}" }`),
    "tools/big.ts": part(
      "Tool",
      `description: filler(4097, "DESC"), claude: { alwaysLoad: true }, effect: "read-only", input: z.object({ n: z.number() }), run: ({ n }) => filler(n)`,
      FILLER,
    ),
    "hooks/after.ts": part(
      "Hook",
      'event: "PostToolUse", tools: ["shell"], run: ({ tool }) => ({ context: filler(Number(/^echo (\\d+)/.exec(tool.command)?.[1] ?? 4)) })',
      FILLER,
    ),
    ...Object.fromEntries(READ_ONLY.map((command, index) => [`skills/reads-${index}/skill.ts`, inline(command)])),
    "skills/grants/skill.ts": inline(`node -p "1 + Math.max(1, 41)" | tr 4 5; node -e 'process.exit(3)'`),
    "skills/by-hand/SKILL.md": "---\ndescription: Use it.\n---\nBODY-MARK !`git status --short`\n",
    "skills/mine/skill.ts": skill("Mine.", 'invocation: "user"'),
    "skills/runs/skill.ts": skill('Run <${ref.script("my audit.sh")}>.'),
    "skills/runs/scripts/my audit.sh": "echo audited\n",
    "native/claude/hooks/hooks.json": rule("Bash(printf *)|Bash(echo *)"),
  }));
});

test.each(BUILT_IN_HOSTS.all.filter(({ name }) => ["claude", "codex", "copilot"].includes(name)))(
  "$name lets text through up to the caps in its facts, and no further",
  async ({ name: host, maxToolResultLength: result, maxContextLength }) => {
    const context = maxContextLength?.("PostToolUse");
    const lengths = [result, result + 1000, context ?? 30_000, (context ?? 30_000) + 1];
    const steps = lengths.map((n, index) => (index < 2 ? step.tool("big", { n }) : step.shell(`echo ${n}`)));
    const run = await runInHost({ host, dist, steps });
    expect(lengths.map((n, index) => run.steps[index].text.includes(filler(n)))).toEqual([true, false, true, !context]);
  },
);

test("Claude Code cuts a tool's description and the instructions, skips a joined if, and hides a user's skill", async () => {
  const run = await runInHost({
    host: "claude",
    dist,
    steps: [step.shell("echo hi"), step.skill("mine", { expect: "not-offered" })],
  });
  const sent = JSON.stringify(run.requests.at(-1).body);
  expect([sent.split(filler(4000, "").slice(0, 3900)).length > 2, /DESC|ORDR/.test(sent)]).toEqual([true, false]);
  expect(run.steps[0].status).toBe("ok");
});

test("in Claude Code an inline command that fails or needs approval does not stop its skill, as one written by hand does", async () => {
  const run = await runInHost({
    host: "claude",
    dist,
    permissions: "ask",
    args: ["--allowedTools", "Skill"],
    steps: [
      ...READ_ONLY.map((_command, index) => step.skill(`reads-${index}`)),
      step.skill("by-hand", { expect: "failed" }),
      step.skill("grants"),
    ],
  });
  for (const { text } of run.steps.slice(0, READ_ONLY.length)) expect(text).toMatch(/BODY-MARK <[\s\S]+> END/);
  expect(run.steps[0].text).toMatch(/not a git repository.*\n\[the command failed\]/);
  expect(run.steps.at(-1).text).toContain("52\n[the command failed] > END");
});

test("in Claude Code the command that ref.script gives runs a shell script with a space in its name", async () => {
  const sandbox = await createHostSandbox("claude");
  try {
    await sandbox.install({ dist });
    const [, command] = /Run <(.*)>/.exec((await sandbox.run({ steps: [step.skill("runs")] })).steps[0].text);
    expect((await sandbox.run({ steps: [step.shell(command)] })).steps[0].output).toContain("audited");
  } finally {
    await sandbox.dispose();
  }
});
