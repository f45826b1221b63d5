// What `inspect` says stands in the context, against what each real host sends to the scripted model.
import { existsSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { beforeAll, expect, test } from "vitest";
import { inspect } from "../../packages/compiler/src/inspect/inspect";
import { subjectsOfFolders } from "../../packages/compiler/src/inspect/subject";
import { open } from "../../packages/compiler/src/open/open";
import { skillListing } from "../../packages/host-kit/src/read/plugin-context";
import { createHostSandbox, runInHost, step } from "../../packages/testing/src/index";
import { claude, codex, hooks, marketplace, skill, standard, writeBox } from "../check/boxes";
import { buildProject, config, part, tempFolder } from "../support/project";

const LAYOUTS = { claude, codex, copilot: standard };
const HOSTS = Object.keys(LAYOUTS);

const sent = (parts, plugin?) =>
  parts.filter((each) => each.fromPlugin && (!plugin || each.plugin === plugin)).map(({ listing }) => listing);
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
    "hostpack.config.ts": config(
      `server: { name: "my-stamp", instructions: "Stamps <things> & more.\\nSecond line." }`,
    ),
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

test.each(HOSTS)("%s: the skills, agents, tools and server instructions of a source tree", async (host) => {
  const cost = await costIn(host, built.dir);
  const { offered, requests } = await runInHost({ host, dist: built.dist, steps: [step.findTools()] });

  expect(sent(offered.skills).length).toBeGreaterThan(2);
  expect(predicted(cost, "skill", "command")).toEqual(sent(offered.skills));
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
    const definition = { name, description, [host === "claude" ? "input_schema" : "parameters"]: inputSchema };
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
  const dist = writeBox(tempFolder(), marketplace({ kit: LAYOUTS[host](AWKWARD) }));
  const cost = await costIn(host, dist);
  const { offered } = await runInHost({ host, dist, steps: [], allow: ["load-failed"] });
  expect(sent(offered.skills).length).toBeGreaterThan(2);
  expect(predicted(cost, "skill", "command")).toEqual(sent(offered.skills));
  expect(predicted(cost, "agent")).toEqual(sent(offered.agents, "kit"));
  expect(cost.budgets[0]).toMatchObject({ losesDescription: [], dropsOut: [] });
});

/** Descriptions and names of uneven length, so that a later skill can fit where an earlier one did not. */
function crowd(prefix: string, count: number, words: number) {
  return Object.fromEntries(
    Array.from({ length: count }, (_, index) => {
      const name = `${prefix}-${index + 100}-${"x".repeat(1 + ((index * 17) % 50))}`;
      const description = `description: Use when${" asked".repeat(1 + ((index * 37) % words))} é 你`;
      return [`skills/${name}/SKILL.md`, skill(name, description)];
    }),
  );
}

test.each([
  { host: "claude", model: "claude-opus-5-6", budget: 0, count: 36 },
  { host: "claude", model: "claude-haiku-4-5", budget: 1, count: 5 },
  { host: "claude", model: "claude-sonnet-4-5", budget: 1, count: 5 },
  { host: "codex", model: "gpt-5.5", budget: 0, count: 130 },
  { host: "codex", model: "gpt-6.3-astra", budget: 0, count: 130 },
  { host: "copilot", model: undefined, budget: 0, count: 20 },
])("$host, $model: two plugins overflow the listing", async ({ host, model, budget, count }) => {
  const plugins = {
    alpha: LAYOUTS[host](crowd("a", count, 140), { name: "alpha" }),
    beta: LAYOUTS[host](crowd("b", count, 90), { name: "beta" }),
  };
  const dist = writeBox(tempFolder(), marketplace(plugins));
  const sandbox = await createHostSandbox(host);
  try {
    for (const plugin of Object.keys(plugins)) await sandbox.install({ dist, plugin });
    const { offered, received } = await sandbox.run({ steps: [], model, allow: ["load-failed"] });

    // Codex charges for the paths of its folders, so the prediction is told where this one is.
    const place = { home: sandbox.env.CODEX_HOME ?? join(sandbox.home, ".codex"), marketplace: "lab" };
    const opened = await open(dist);
    const read = subjectsOfFolders(opened, []).map(({ views }) => views.find((view) => view.host.name === host).plugin);
    const use = (await inspect({ dir: dist })).marketplace.together.find((each) => each.host === host).budgets[budget];
    const { entries } = skillListing(opened.readers.find(host), read, use, place);
    const lost = entries.filter(({ fate }) => fate !== "listed");
    expect(lost.length).toBeGreaterThan(1);
    expect(lost.length).toBeLessThan(entries.length);

    const shown = entries.filter(({ fate }) => fate === "listed" || host === "claude");
    expect(shown.map(({ text }) => text)).toEqual(sent(offered.skills));
    if (host === "copilot") expect(received).toContain(lost.map(({ text }) => text).join(", "));
    if (host === "codex") expect(Math.abs(use.dropsOut.length - lost.length)).toBeLessThanOrEqual(1);
    else expect(use.losesDescription).toEqual(lost.map(({ id }) => id));
  } finally {
    await sandbox.dispose();
  }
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
