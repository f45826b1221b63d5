// What `inspect` says stands in the context, against what each real host sends to the scripted model.

import { existsSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { beforeAll, expect, test } from "vitest";
import { inspect } from "../../packages/compiler/src/inspect/inspect";
import { runInHost, step } from "../../packages/testing/src/index";
import { claude, codex, hooks, marketplace, skill, standard, writeBox } from "../check/boxes";
import { configForAll, DRIVEN_HOSTS, factsOf, hostsOf, profileOf } from "../support/hosts";
import { buildProject, part, tempFolder } from "../support/project";
import { sent } from "./overflow";

const LAYOUTS = { claude, codex, "agent-plugins": standard };
const HOSTS = hostsOf(Object.keys(LAYOUTS));

const predicted = ({ standing }, ...kinds) =>
  standing.items.filter(({ kind }) => kinds.includes(kind)).map(({ text }) => text);
const costIn = async (host, dir) => (await inspect({ dir })).plugins[0].costs.find((cost) => cost.host === host);

let built: Awaited<ReturnType<typeof buildProject>>;
beforeAll(async () => {
  const input = `z.object({
    label: z.string().min(2).max(9).default("lab").describe("What to <stamp>."),
    count: z.number().int().min(1).optional(),
    mode: z.literal("fast"),
    tags: z.array(z.enum(["a", "b"])).max(3) })`;
  built = await buildProject({
    ...configForAll(`server: { name: "my-stamp", instructions: "Stamps <things> & more.\\nSecond line." }`),
    "skills/greet/skill.ts": part(
      "Skill",
      `description: 'Greets "you" & <me>.', whenToUse: "Use when the user says héllo 你好.", body: "Greet."`,
    ),
    "skills/by-hand/skill.ts": part("Skill", `description: "Only for users.", invocation: "user", body: "Hand."`),
    "skills/archive/SKILL.md": skill("archive"),
    "commands/ship.ts": part("Command", `description: "Ships it.", body: "Ship."`),
    "agents/reviewer.ts": part("Agent", `description: "Reviews. Use before a merge.", tools: ["read"], body: "Look."`),
    "agents/helper.md": skill("helper"),
    "tools/stamp.ts": part(
      "Tool",
      `description: "Stamps a label", effect: "read-only", input: ${input}, run: () => ""`,
    ),
    "tools/wipe-all.ts": part("Tool", `description: "Wipes.", effect: "destructive", run: () => ""`),
  });
});

test.each(DRIVEN_HOSTS)("%s: the skills, agents, tools and server instructions of a source tree", async (host) => {
  const cost = await costIn(host, built.dir);
  const { offered, requests } = await runInHost({ host, dist: built.dist, steps: [step.findTools()] });

  expect(sent(offered.skills).length).toBeGreaterThan(1);
  // Where the plugin will be installed is a guess.
  const anywhere = (texts) => texts.map((text) => text.replace(/<location>.*\/skills\//, "<location>"));
  expect(anywhere(predicted(cost, "skill", "command"))).toEqual(anywhere(sent(offered.skills)));
  expect(predicted(cost, "agent")).toEqual(sent(offered.agents, "kit"));

  const first = requests[0].messages.map(({ text }) => text).join("\n");
  const instructions = predicted(cost, "server");
  expect(instructions).toHaveLength(offered.servers.length);
  for (const text of instructions) expect(`${first}\n`).toContain(`\n${text}\n`);

  const tools = offered.tools
    .map((tool) => ({ ...tool, id: [tool.namespace, tool.name].filter(Boolean).join("__") }))
    .filter(({ id }) => /my.stamp/.test(id));
  expect(tools).toHaveLength(2);
  for (const { id, name, description, inputSchema, deferred } of tools) {
    const definition = { name, description, [profileOf(host).schemaKey ?? "parameters"]: inputSchema };
    const item = cost[deferred ? "onDemand" : "standing"].items.find((each) => each.id === id);
    if (deferred) expect(item.characters, JSON.stringify(definition)).toBe(JSON.stringify(definition).length);
    else expect(JSON.parse(item.text)).toEqual(definition);
  }
  const named = tools.filter(({ id }) => first.split("\n").includes(id)).map(({ id }) => id);
  if (tools[0].deferred) expect(predicted(cost, "tool")).toEqual(named);
});

const command = (body) => `---\ndescription: Runs.\n---\n${body}\n`;
const AWKWARD = {
  "skills/zeta/SKILL.md": skill("zeta", 'description: |\n  Use when a <b> & "c"\n  spans lines.\nwhen_to_use: Or now.'),
  "skills/folder-name/SKILL.md": skill("other-name"),
  "skills/long/SKILL.md": skill("long", `description: Use when ${"asked ".repeat(300)}it`),
  "skills/hidden/SKILL.md": skill("hidden", "disable-model-invocation: true"),
  "skills/wide/SKILL.md": skill("wide", "description: 用户问候时使用 👋"),
  "skills/no-description/SKILL.md": "---\nname: no-description\n---\n# Title\n\nFirst line.\n",
  "commands/ship.md": "---\ndescription: Ships it.\n---\nShip.\n",
  "commands/git/sync.md": "---\ndescription: Syncs.\n---\nSync.\n",
  // Codex makes a skill of a command only when it is plain, short and has a short name.
  "commands/mention.md": command("Run npx @scope/tool."),
  "commands/mail.md": command("Write to a@example.com @ noon."),
  "commands/template.md": command("Fill in {{name}}."),
  "commands/fit.md": command("x".repeat(3822)),
  "commands/big.md": command("x".repeat(3823)),
  [`commands/${"n".repeat(49)}.md`]: command("Go."),
  [`commands/${"n".repeat(50)}.md`]: command("Go."),
  "commands/bare.md": "No frontmatter.\n",
  "com.github.copilot/agents/judge.agent.md": skill("judge", "description: >\n  Use when <asked>\n  twice."),
  "com.github.copilot/commands/send.md": "---\ndescription: |\n  Sends it.\n---\nSend.\n",
  "agents/critic.md": skill("critic", "tools: Read, Bash(git log:*)"),
  "agents/wary.md": skill("wary", "description: Use <example>so</example> and <b>not</b>.\ndisallowedTools: Write"),
};

test.each(HOSTS)("%s: a folder written by hand, with long, hidden, misnamed and non-Latin parts", async (host) => {
  const dist = writeBox(tempFolder(), marketplace({ kit: LAYOUTS[factsOf(host).box](AWKWARD) }));
  const cost = await costIn(host, dist);
  const { offered } = await runInHost({ host, dist, steps: [], allow: ["load-failed"] });
  expect(sent(offered.skills).length).toBeGreaterThan(2);
  expect(predicted(cost, "skill", "command")).toEqual(sent(offered.skills));
  expect(predicted(cost, "agent")).toEqual(sent(offered.agents, "kit"));
  expect(cost.budgets[0]).toMatchObject({ losesDescription: [], dropsOut: [] });
});

test.each(HOSTS)(
  "%s: a hook in Claude Code's layout sees the calls that inspect says, and the environment",
  async (host) => {
    const [all, filtered] = [join(tempFolder(), "all"), join(tempFolder(), "filtered")];
    const file = hooks("PreToolUse", { command: `printenv LAB_NOTE > "${all}"` }, "Bash");
    file.hooks.PreToolUse[0].hooks.push({ type: "command", command: `touch "${filtered}"`, if: "Bash(git *)" });
    const contents = marketplace({ kit: claude({ "hooks/hooks.json": file }) });
    const catalogue = contents[".claude-plugin/marketplace.json"];
    const dist = writeBox(tempFolder(), {
      ...contents,
      ".agents/plugins/marketplace.json": catalogue,
      ".github/plugin/marketplace.json": catalogue,
    });
    await runInHost({ host, dist, steps: [step.shell("true")], env: { LAB_NOTE: "inherited" } });
    expect(readFileSync(all, "utf8")).toBe("inherited\n");
    const { notes } = (await inspect({ dir: dist })).plugins[0].code[1];
    expect(notes.some((note) => note.toLowerCase().startsWith(host))).toBe(existsSync(filtered));
  },
);
