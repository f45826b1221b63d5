import fs from "node:fs";
import { beforeAll, expect, test } from "vitest";
import { planBuild } from "../../packages/compiler/src/plan/plan-build";
import { config, hostpack, makeProject, part } from "../support/project";

const hook = (options: string, before?: string) => part("Hook", options, before);
const guard = (block: string) => hook(`event: "PreToolUse", tools: ["shell"], claude: { ${block} }, run() {}`);
const skill = (body: string, options = "") => part("Skill", `description: "Use it.", body: md\`${body}\`, ${options}`);
const shell = (command: string, options?: string) => skill(`\${md.shell(${JSON.stringify(command)})}`, options);
const long = (length: number) => "x".repeat(length);
const giving = (event: string, file: string) =>
  hook(`event: "${event}", run: () => ({ context })`, `import context from "../${file}";`);

/** Each row: a file, its text, and its findings other than notes, with their boxes. */
const CASES: [file: string, text: string, found: string[], says?: RegExp][] = [
  [
    "hooks/joined.ts",
    guard('if: "Bash(echo *)|Bash(printf *)"'),
    ["error option-invalid claude"],
    /one permission rule/,
  ],
  ["hooks/names.ts", guard('if: "Bash, Edit"'), ["error option-invalid claude"]],
  ["hooks/one-rule.ts", guard('if: "Bash(echo $(date) | cat *)"'), []],
  ["hooks/case.ts", guard('if: "bash(git *)"'), ["warning option-doubtful claude"], /Did you mean "Bash"/],
  ["hooks/other-tool.ts", guard('if: "Write(*.ts)"'), ["warning option-doubtful claude"], /not among the hook's tools/],
  ["hooks/no-tool.ts", hook('event: "Stop", claude: { if: "Bash" }, run() {}'), ["warning option-doubtful claude"]],
  [
    "hooks/rule.ts",
    hook('event: "PreToolUse", claude: { matcher: "Bash(git *)" }, run() {}'),
    ["warning option-doubtful claude"],
  ],
  [
    "hooks/regex.ts",
    hook('event: "SessionStart", codex: { matcher: "(a" }, run() {}'),
    ["warning option-doubtful codex,agent-plugins"],
  ],
  [
    "hooks/slow.ts",
    hook('event: "Stop", timeout: 30000, run() {}'),
    ["warning option-doubtful "],
    /in seconds.*timeout: 30\./,
  ],
  ["hooks/patient.ts", hook('event: "Stop", timeout: 1800, run() {}'), []],
  ["hooks/at-cap.ts", giving("SessionStart", "10000.md"), []],
  ["hooks/half-a.ts", giving("UserPromptSubmit", "10000.md"), ["warning text-cut claude"], /half-a, half-b .* 20,000/],
  ["hooks/half-b.ts", giving("UserPromptSubmit", "10000.md"), []],
  ["hooks/over.ts", giving("SessionStart", "10241.txt"), ["warning text-cut claude"], /10,241 .* 10241\.txt.* 10,000/],
  [
    "hooks/after.ts",
    giving("PostToolUse", "10241.txt?raw"),
    ["warning text-cut claude", "warning text-cut agent-plugins"],
  ],
  [
    "hooks/literal.ts",
    hook(`event: "SessionStart", run: () => ({ context: \`${long(10_001)}\` })`, "/* it's */"),
    ["warning text-cut claude"],
  ],
  [
    "hooks/list.ts",
    hook(
      'event: "PreToolUse", run: ({ cwd }) => words.includes(cwd) ? { deny: "No." } : undefined',
      'import words from "../10241.txt";',
    ),
    [],
  ],
  [
    "tools/wordy.ts",
    part("Tool", `description: "${long(4097)}", effect: "read-only", run: () => ""`),
    ["warning text-cut claude"],
  ],
  ["hostpack.config.ts", config(`server: { instructions: "${long(4097)}" }`), ["warning text-cut claude"], /4,096/],
  [
    "skills/wordy/skill.ts",
    skill("x", `hosts: ["claude"], whenToUse: "${long(1530)}"`),
    ["warning description-too-long claude"],
  ],
  [
    "skills/sends/skill.ts",
    skill('Load ${ref.skill("mine")}.'),
    ["warning reference-user-only claude", "warning reference-user-only codex"],
  ],
  [
    "skills/typo/skill.ts",
    skill("x", 'claude: { "allowed-tools": "Bash(git log, a) Rread" }'),
    ["warning option-doubtful claude"],
    /Rread.*"Read"/,
  ],
  [
    "skills/data/skill.ts",
    skill('${ref.script("words.txt")}'),
    ["error reference-missing claude,codex,agent-plugins"],
    /shebang/,
  ],
  ...[
    "echo $(date)",
    "ls *.md",
    "cat /etc/hosts",
    "cat ../x",
    "date > out",
    "node -p '\"(\"'",
    "ls # all",
    "node -p 'f(1) + 1'",
  ].map((command, index): [string, string, string[]] => [
    `skills/odd-${index}/skill.ts`,
    shell(command),
    ["warning inline-command-unapproved claude"],
  ]),
  ["skills/trusted/skill.ts", shell("echo $(date)", 'claude: { "allowed-tools": ["Bash"] }'), []],
];
const SCRIPTS = {
  "audit.py": "print(1)",
  "it's $here": "#!/usr/bin/env -S uv run --script\r\n",
  "strict.sh": "#!/bin/sh -e\n",
  "count.ts": "console.log(1);",
};
let plan: Awaited<ReturnType<typeof planBuild>>;
const textOf = (file: string) => String(plan.files.find(({ path }) => path === file)?.data);

beforeAll(async () => {
  const names = ["audit.py", "audit", "it's $here", "strict.sh", "count"].map((name) => `\${ref.script("${name}")}`);
  const dir = makeProject({
    ...Object.fromEntries(CASES),
    ...Object.fromEntries(Object.entries(SCRIPTS).map(([name, text]) => [`skills/runs/scripts/${name}`, text])),
    "10000.md": long(10_000),
    "10241.txt": long(10_241),
    "bin/report": "#!/usr/bin/python3\n",
    "skills/runs/skill.ts": skill(`${names.join("\n")}\n\${ref.bin("report")}`),
    "skills/data/scripts/words.txt": "words",
    "skills/mine/skill.ts": skill("Mine.", 'invocation: "user"'),
    "skills/reads/skill.ts": shell("git status --short"),
    "skills/grants/skill.ts": shell("npm ls 2>&1 | head -n 5 && node -p '1|2'", 'claude: { "allowed-tools": "Read" }'),
    "agents/asks.ts": part("Agent", 'description: "Asks.", body: md`${md.shell("date")}`'),
  });
  plan = await planBuild({ dir });
});

test.each(CASES)("%s", (file, _text, found, says = /^/) => {
  const own = plan.diagnostics.filter((each) => each.file === file && each.severity !== "note");
  expect(own.map(({ severity, code, boxes }) => `${severity} ${code} ${boxes}`)).toEqual(found);
  expect(own.map(({ message, fix }) => `${message} ${fix}`).join()).toMatch(says);
});

test.each([
  ["claude", "${CLAUDE_SKILL_DIR}", "report"],
  ["codex", ".", 'python3 "../../bin/report"'],
  ["agent-plugins", ".", 'python3 "../../bin/report"'],
])("in the %s box each script runs by its shebang or extension, with its path quoted", (box, root, bin) => {
  expect(textOf(`${box}/kit/skills/runs/SKILL.md`)).toContain(
    [
      `python3 "${root}/scripts/audit.py"`,
      `python3 "${root}/scripts/audit.py"`,
      `uv run --script "${root}/scripts/it's \\$here"`,
      `sh -e "${root}/scripts/strict.sh"`,
      `node "${root}/scripts/count.cjs"`,
      bin,
    ].join("\n"),
  );
});

test("an inline command is granted exactly, and only if it needs to be; an agent is told to run it", () => {
  expect(textOf("claude/kit/skills/reads/SKILL.md")).not.toContain("allowed-tools");
  expect(textOf("claude/kit/skills/grants/SKILL.md")).toMatch(
    /allowed-tools: "?Read, Bash\(npm ls\), Bash\(node -p '1\|2'\)"?\n/,
  );
  expect(textOf("claude/kit/agents/asks.md")).toContain("which you must run now: date>");
});

test.each(["check", "inspect"])(
  "%s says when it runs a folder's code, and with --read-only runs none",
  async (command) => {
    const trap = 'import fs from "node:fs"; fs.writeFileSync("ran", "");';
    const dir = makeProject({
      "hostpack.config.ts": trap + config(),
      "skills/a/SKILL.md": "---\ndescription: Use it.\n---\nA.",
    });
    const hasRun = () => fs.existsSync(`${dir}/ran`);
    expect([(await hostpack([command, dir, "--read-only", "--json"])).stderr, hasRun()]).toEqual(["", false]);
    const { stdout, stderr } = await hostpack([command, dir, "--json"]);
    expect(stderr).toMatch(/^Running hostpack\.config\.ts .*--read-only/);
    expect([JSON.parse(stdout).ok, hasRun()]).toEqual([true, true]);
  },
);
