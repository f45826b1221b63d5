import fs from "node:fs";
import path from "node:path";
import { beforeAll, expect, test } from "vitest";
import { build } from "../../packages/compiler/src/build";
import { testPlugin } from "../../packages/testing/src/index";
import { buildProject, listFiles, makeProject, part } from "../support/project";

const background = (options: string) =>
  part(
    "Hook",
    `background: true, ${options}`,
    'import fs from "node:fs"; import { setTimeout } from "node:timers/promises";',
  );
const FAULTS = {
  throws: ['throw new Error("Disk full.")', "Disk full."],
  answers: ['return { keepGoing: "More." }', 'it returned "keepGoing"'],
  exits: ["process.exit(0)", "it called process.exit"],
  dies: ['process.kill(process.pid, "SIGKILL")', "its process"],
  hangs: ["await new Promise(() => {})", "it took more than 2 s"],
  loops: ["await setTimeout(1); for (;;);", "it took more than 2 s"],
};
let built: Awaited<ReturnType<typeof buildProject>>;

beforeAll(async () => {
  // It cannot end before the test lets it, which the test can do only if the host has not waited.
  const audit = `async run({ tool }, context) {
    while (!fs.existsSync(context.projectDir + "/go")) await setTimeout(10);
    fs.appendFileSync("audit.log", tool.command + "\\n");
  }`;
  built = await buildProject({
    "hooks/audit.ts": background(`event: "PreToolUse", tools: ["shell"], ${audit}`),
    "hooks/resident.ts": background(`event: "PostToolUse", resident: true, ${audit}`),
    "hooks/rewrites.ts": part(
      "Hook",
      'event: "PreToolUse", tools: ["shell"], run: ({ tool }) => ({ rewrite: { command: tool.command + " -n" } })',
    ),
    ...Object.fromEntries(
      Object.entries(FAULTS).map(([name, [code]]) => [
        `hooks/${name}.ts`,
        background(`event: "Stop", timeout: 2, async run() { ${code} }`),
      ]),
    ),
  });
});

test.each(["claude", "codex", "copilot"])(
  "%s gets its answer first, and the work sees the final input",
  async (host) => {
    const plugin = await testPlugin(host, { dir: built.dir });
    const command = "é".repeat(200_000);
    const outcome = await plugin.fireEvent("PreToolUse", { tool: { kind: "shell", command } });
    expect(outcome).toEqual({ rewrite: { command: `${command} -n` } });
    await plugin.fireEvent("PreToolUse", { tool: { kind: "edit", path: "a.txt" } });
    expect(await plugin.fire("resident", { tool: { kind: "shell", command: "after" } })).toEqual({});
    await plugin.restart();
    plugin.writeFiles({ go: "" });
    expect(await plugin.waitForBackground()).toEqual([]);
    expect(plugin.readFiles()["audit.log"]?.split("\n").sort()).toEqual(["", "after", `${command} -n`]);
    expect(fs.readdirSync(path.join(plugin.home, "../tmp"))).toEqual([]);
    await plugin.dispose();
  },
);

test("each way to fail is in the log once, and the host hears of none", async () => {
  const plugin = await testPlugin("claude", { dir: built.dir });
  expect(await plugin.fireEvent("Stop")).toEqual({});
  const failures = await plugin.waitForBackground({ allowFailure: true });
  expect(failures.sort()).toEqual(
    Object.entries(FAULTS)
      .sort()
      .map(([name, [, cause]]) => expect.stringMatching(`^The hook ${name} of kit failed: .*${cause}`)),
  );
  await plugin.fire("throws");
  await expect(plugin.waitForBackground()).rejects.toThrow(/^The hook throws of kit failed: .*Disk full/);
  await plugin.dispose();
});

test("a plugin with no background hook has none of the code", async () => {
  const { dist } = await buildProject({ "hooks/plain.ts": part("Hook", 'event: "Stop", run() {}') });
  const files = (dir: string) => listFiles(dir).filter((file) => file.endsWith("background.cjs"));
  expect(files(built.dist)).toHaveLength(3);
  expect(files(dist)).toEqual([]);
});

test("options that need the host to wait are refused", async () => {
  const options = ['onError: "deny", run() {}', 'results: ["deny"], run() {}', 'hosts: ["claude"], command: "ls"'];
  const hooks = options.map((each, index) => [`hooks/h${index}.ts`, background(`event: "PreToolUse", ${each}`)]);
  const { diagnostics } = await build({ dir: makeProject(Object.fromEntries(hooks)) });
  expect(diagnostics.filter(({ severity }) => severity === "error")).toMatchObject(
    hooks.map(([file]) => ({ file, code: "option-invalid", message: expect.stringContaining("background") })),
  );
});
