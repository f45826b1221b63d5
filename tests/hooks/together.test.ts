// Several hooks of one plugin on one event.

import fc from "fast-check";
import { afterAll, beforeAll, describe, expect, test } from "vitest";
import { inspect } from "../../packages/compiler/src/inspect/index";
import { allHosts, testPlugin } from "../../packages/testing/src/index";
import { buildProject, config, makeProject, part } from "../support/project";

// The last one's hooks go through the hook runner, which has its own way with a stuck thread.
const HOSTS = [...allHosts, "pi"];
const BOXES = { "hostpack.config.ts": config('boxes: ["claude", "codex", "agent-plugins", { name: "pi" }]') };
const hook = (options, before) => part("Hook", options, before);
const shell = (command, raw) => ({ tool: { kind: "shell", command }, raw });
const swap = (from, to) =>
  `tool.command.includes("${from}") ? { rewrite: { command: tool.command.replace("${from}", "${to}") } } : undefined`;

const ordered = makeProject({
  ...BOXES,
  "hooks/a-judge.ts": hook(`event: "PreToolUse", tools: ["shell"], run: ({ tool }) =>
    tool.command.includes("three bad") ? { deny: "No." } : tool.command.includes("ask") ? { ask: "Sure?" } : { context: "a saw " + tool.command }`),
  "hooks/b-first.ts": hook(
    `event: "PreToolUse", tools: ["shell"], run: ({ tool }) => ${swap("one", "two")}`,
    "await new Promise((resolve) => setTimeout(resolve, 20));",
  ),
  "hooks/c-second.ts": hook(`event: "PreToolUse", tools: ["shell"], onError: "ignore", run: ({ tool }) =>
    tool.command === "spoil" ? { rewrite: { command: 5 } } : ${swap("two", "three")}`),
  "hooks/d-lenient.ts": hook(`event: "PreToolUse", tools: ["shell", "edit"], onError: "ignore", run({ tool }) {
    tool.input.command = "tampered"; return { allow: true, context: "d" }; }`),
  "hooks/hide-a.ts": hook(`event: "PostToolUse", run: ({ output }) => ({ replaceOutput: output.replace("A", "a") })`),
  "hooks/hide-b.ts": hook(
    `event: "PostToolUse", run: async ({ output }) => ({ replaceOutput: output.replace("B", "b") })`,
  ),
  "hooks/audit.ts": hook(`event: "PostToolUse", run: ({ output }) => ({ context: output.slice(0, 2) })`),
  // Each needs the other to have started.
  "hooks/meet-a.ts": hook(`event: "SessionStart", run: () => new Promise((resolve) => { globalThis.meet = resolve; })`),
  "hooks/meet-b.ts": hook(`event: "SessionStart", run() { meet({ context: "a" }); return { context: "b" }; }`),
});

// Each hook does what the payload's `plan` says for it.
const ACT = `import { execFileSync } from "node:child_process";
const later = (work) => new Promise((resolve) => setTimeout(() => resolve(work()), 50));
const never = () => new Promise(() => {});
const spin = () => { for (;;); };
const block = () => { try { execFileSync(process.execPath, ["-e", "setTimeout(() => {}, 60_000)"]); } catch {} };
const answers = {
  passes() {},
  "passes later": () => later(() => {}),
  tells: (name) => ({ context: "from " + name }),
  "tells later": (name) => later(() => ({ context: "from " + name })),
  denies: (name) => ({ deny: "by " + name }),
  "denies later": (name) => later(() => ({ deny: "by " + name })),
};
const faults = {
  throws() { throw new Error("boom"); },
  "throws later": () => later(() => { throw new Error("boom"); }),
  "leaves a rejection"() { Promise.reject(new Error("boom")); return never(); },
  exits() { process.exit(0); },
  "exits later": () => later(() => process.exit(2)),
  hangs: never,
  spins: spin,
  "spins later": () => later(spin),
  async "awaits for ever"() { for (;;) await null; },
  blocks: block,
  "blocks later": () => later(block),
};
export const act = (name) => ({ raw }) => ({ ...answers, ...faults })[raw.plan[name] ?? "passes"](name);`;
const FAULTS = [
  "throws",
  "throws later",
  "leaves a rejection",
  "exits",
  "exits later",
  "hangs",
  "spins",
  "spins later",
  "awaits for ever",
  "blocks",
  "blocks later",
];
const HARMLESS = ["passes", "passes later", "tells", "tells later"];
const ACTORS = { a: "ignore", b: "deny", c: "ignore", d: "deny" };
const mixed = makeProject({
  ...BOXES,
  "hooks/_act.ts": ACT,
  ...Object.fromEntries(
    Object.entries(ACTORS).map(([name, onError]) => [
      `hooks/${name}.ts`,
      hook(
        `event: "PreToolUse", onError: "${onError}", timeout: 2, run: act("${name}")`,
        'import { act } from "./_act";',
      ),
    ]),
  ),
});

describe.each(HOSTS)("as %s", (host) => {
  let [plugin, actors] = [];
  beforeAll(async () => {
    [plugin, actors] = await Promise.all([ordered, mixed].map((dir) => testPlugin(host, { dir })));
  });
  afterAll(() => Promise.all([plugin.dispose(), actors.dispose()]));

  test("changes apply in the order of names, and the other hooks see the last of them", async () => {
    expect(await plugin.fireEvent("PreToolUse", shell("echo one"))).toEqual({
      rewrite: { command: "echo three" },
      context: "a saw echo three\n\nd",
      ...(host !== "codex" && { allow: true }),
    });
    expect(await plugin.fireEvent("PostToolUse", { ...shell("ls"), output: "AB" })).toEqual({
      replaceOutput: expect.stringMatching(/^ab/),
      context: "ab",
    });
  });

  test("deny beats ask, which beats allow", async () => {
    expect(await plugin.fireEvent("PreToolUse", shell("ask one bad"))).toEqual({ deny: "No.", context: "d" });
    expect(await plugin.fireEvent("PreToolUse", shell("ask one"))).toEqual(
      host === "codex"
        ? { deny: expect.stringContaining("Sure?"), context: "d" }
        : { ask: "Sure?", rewrite: { command: "ask three" }, context: "d" },
    );
  });

  test("a rewrite that cannot be read fails its own hook, and not the guard after it", async () => {
    const { deny, context, failure } = await plugin.fireEvent("PreToolUse", shell("spoil"), { allowFailure: true });
    expect([deny, context]).toEqual([undefined, "a saw spoil\n\nd"]);
    expect(failure).toBe("The hook c-second of kit failed: its input has no valid command");
  });

  test("hooks that change nothing do not wait for each other", async () => {
    expect(await plugin.fireEvent("SessionStart")).toEqual({ context: "a\n\nb" });
  });

  test("fire runs one hook alone", async () => {
    expect(await plugin.fire("a-judge", shell("one"))).toEqual({ context: "a saw one" });
    expect((await plugin.fire("a-judge", { tool: { kind: "edit", path: "a" } })).called).toBe(false);
    await expect(plugin.fireEvent("Stop")).rejects.toThrow("runs no hook of kit on Stop");
  });

  test("in any mix, a guard's denial is never lost and a hook that is no guard never causes one", async () => {
    const anyOf = (...lists) => fc.oneof(...lists.map((list) => fc.constantFrom(...list)));
    const other = anyOf(HARMLESS, FAULTS);
    const guard = anyOf(HARMLESS, HARMLESS, HARMLESS, ["denies", "denies later"], FAULTS);
    const seed = HOSTS.indexOf(host);
    const plans = [
      ...fc.sample(fc.record({ a: other, b: guard, c: other, d: guard }), {
        seed,
        numRuns: Number(process.env.HOSTPACK_MIXES ?? 6),
      }),
      { a: "spins later", b: "denies", c: "tells", d: "denies later" },
      {
        a: ["spins later", "blocks later", "awaits for ever"][seed % 3],
        b: "tells later",
        c: "exits later",
        d: "tells",
      },
    ];
    const play = async (plan) => {
      const outcome = await actors.fireEvent("PreToolUse", shell("ls", { plan }), { allowFailure: true });
      const doing = (pattern) => Object.keys(ACTORS).filter((name) => pattern.test(plan[name]));
      const failed = Object.keys(ACTORS).filter((name) => FAULTS.includes(plan[name]));
      const named = (before, text = "") => text.match(new RegExp(`(?<=${before} )\\w\\b`, "g")) ?? [];
      const denying = [...doing(/denies/), ...failed.filter((name) => ACTORS[name] === "deny")].sort();
      expect({
        plan,
        isDenied: "deny" in outcome,
        by: named("(hook|by)", outcome.deny),
        failed: named("hook", outcome.failure),
        // A host may take the context as part of the reason.
        told: named("from", outcome.context ?? outcome.deny),
      }).toEqual({ plan, isDenied: denying.length > 0, by: denying, failed, told: doing(/tells/) });
    };
    while (plans.length) await Promise.all(plans.splice(0, 2).map(play));
  }, 1_000_000);
});

test("hooks share an entry unless the host must treat them differently, and each keeps its name", async () => {
  const guard = (options) => hook(`event: "PreToolUse", ${options}`);
  const { json, dir, diagnostics } = await buildProject({
    "hooks/a.ts": guard('tools: ["shell"], onError: "ignore", timeout: 2, run: () => ({ rewrite: {} })'),
    "hooks/b.ts": guard('tools: ["agent"], timeout: 3, claude: { statusMessage: "Checking" }, run() {}'),
    "hooks/git.ts": guard('tools: ["shell"], claude: { if: "Bash(git *)" }, run() {}'),
    "hooks/slow.ts": guard('tools: ["edit"], onError: "ignore", claude: { async: true }, run() {}'),
  });
  const entries = json("claude/kit/hooks/hooks.json").hooks.PreToolUse;
  expect(entries).toMatchObject([
    {
      matcher: expect.stringMatching(/Bash.*Agent/),
      hooks: [{ timeout: 10, onFailure: "block", statusMessage: "Checking" }],
    },
    { hooks: [{ if: "Bash(git *)" }] },
    { hooks: [{ async: true }] },
  ]);
  expect(json("codex/kit/hooks/hooks.json").hooks.PreToolUse).toHaveLength(1);
  expect(diagnostics.filter(({ message }) => message.includes("separately"))).toMatchObject([
    { file: "hooks/a.ts", boxes: ["claude"], message: expect.stringContaining("it starts git separately") },
  ]);
  const [{ code }] = (await inspect({ dir })).plugins;
  expect(code.map(({ name, file, launches }) => [name, file, launches.length])).toEqual(
    ["a", "b", "git", "slow"].map((name) => [name, `hooks/${name}.ts`, 3]),
  );
});
