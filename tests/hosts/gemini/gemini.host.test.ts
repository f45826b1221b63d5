// What sets Gemini CLI apart from the other hosts.
import path from "node:path";
import { beforeAll, describe, expect, test } from "vitest";
import { runInHost, step } from "../../../packages/testing/src/index";
import { GUARDED, machine, NEEDS_NODE, PWSH } from "../../launch/machines";
import { factsOf } from "../../support/hosts";
import { buildProject, config, part, writeFiles } from "../../support/project";

const host = "gemini";
const CONFIG = { "hostpack.config.ts": config('boxes: [{ name: "gemini" }]') };
const hook = (options: string) =>
  part(
    "Hook",
    options,
    'import fs from "node:fs"; const note = (text) => fs.appendFileSync("notes.log", text + "\\n");',
  );
const resource = (uri: string) =>
  `import { defineResource } from "hostpack"; export default defineResource({ description: "A note.", uri: "${uri}", read: () => "RESOURCE-TEXT" });`;

describe("one session", () => {
  const cap = factsOf(host).maxToolResultLength as number;
  const replace = (file_path: string) =>
    step.raw("replace", { file_path, old_string: "kept", new_string: "x", instruction: "Do." });
  const script = {
    command: step.invoke("git/ship", { args: "main now" }),
    waits: step.tool("strict", { length: 3, wait_for_previous: true }),
    fits: step.tool("strict", { length: cap }),
    cut: step.tool("strict", { length: cap + 1 }),
    confirm: step.tool("confirm"),
    listed: step.raw("read_mcp_resource", { uri: "kit://fixed" }),
    template: step.raw("read_mcp_resource", { uri: "kit://notes/1" }),
    encoded: step.raw("read_file", { file_path: "keys/%73ecret.txt" }),
    mention: step.raw("write_file", { file_path: "@keys/secret.txt", content: "x" }),
    sought: replace("secret.txt"),
    logs: step.shell("touch logged"),
    agent: step.agent({
      name: "helper",
      prompt: "Task.",
      steps: [step.say("One."), step.shell("true"), step.say("Two.")],
    }),
    stop: step.say("First."),
    between: step.shell("true"),
    last: step.say("Second."),
  };
  let run: Awaited<ReturnType<typeof runInHost>>;
  const result = (name: keyof typeof script) => run.steps[Object.keys(script).indexOf(name)];

  beforeAll(async () => {
    const { dist } = await buildProject({
      ...CONFIG,
      "commands/git/ship.ts": part(
        "Command",
        'description: "Ships.", body: md`SHIP <${md.argument()}> <${md.shell("echo ran")}> "!{touch typed}" {{args}}`',
      ),
      "agents/helper.ts": part(
        "Agent",
        'description: "Helps.", tools: ["shell"], gemini: { maxTurns: 9 }, body: "Keep \\${HOME}."',
      ),
      "tools/strict.ts": part(
        "Tool",
        'description: "Fills.", effect: "read-only", input: z.strictObject({ length: z.number() }), run: ({ length }) => "x".repeat(length)',
      ),
      "tools/confirm.ts": part(
        "Tool",
        'description: "Asks.", effect: "write", run: (_, { confirm }) => confirm("Sure?")',
      ),
      "resources/fixed.ts": resource("kit://fixed"),
      "resources/note.ts": resource("kit://notes/{id}"),
      "hooks/files.ts": hook(`event: "PreToolUse", tools: ["read", "edit"], run: ({ tool }) =>
        tool.paths.some((each) => each.endsWith("project/keys/secret.txt")) ? { deny: "Secret." } : undefined`),
      "hooks/logs.ts": hook(`event: "PreToolUse", tools: ["shell"], run: () => console.log('{"decision":"deny"}')`),
      "hooks/retask.ts": hook(
        'event: "PreToolUse", tools: ["agent"], run: ({ tool }) => ({ rewrite: { prompt: tool.prompt + " REWRITTEN" } })',
      ),
      "hooks/brief.ts": hook('event: "SubagentStart", run: () => ({ context: "BRIEFED" })'),
      "hooks/prompt.ts": hook('event: "UserPromptSubmit", run: () => note("prompt")'),
      "hooks/compact.ts": hook('event: "PreCompact", run: () => note("compact")'),
      "hooks/child.ts": hook(
        'event: "SubagentStop", run({ agent, continued }) { note(agent.type + " " + continued); return { keepGoing: "More." }; }',
      ),
      "hooks/stop.ts": hook(
        'event: "Stop", run({ lastMessage, continued }) { note(lastMessage + " " + continued); return { keepGoing: "More." }; }',
      ),
    });
    const files = { "keys/secret.txt": "kept" };
    run = await runInHost({ host, dist, files, steps: Object.values(script), timeout: 400_000 });
  });

  test("a command gets its arguments and its command's output, and the rest of its text stays text", () => {
    expect(result("command").text.replaceAll("\u2060", "")).toMatch(
      /SHIP <main now> <ran\n.*> "!\{touch typed\}" \{\{args\}\}/,
    );
    expect(run.files.typed).toBeUndefined();
  });

  test("a tool with a strict schema is not given the argument that the host adds", () => {
    expect(result("waits")).toMatchObject({ status: "ok", output: expect.stringContaining("xxx") });
  });

  test("a result arrives whole up to the cap in the facts", () => {
    expect([result("fits").output.includes("x".repeat(cap)), result("cut").output.includes("x".repeat(cap))]).toEqual([
      true,
      false,
    ]);
  });

  test("a tool cannot ask, and the model can read a listed resource but no template", () => {
    expect(result("confirm").output).toContain("unavailable");
    expect([result("listed").output, result("template").status]).toEqual([
      expect.stringContaining("RESOURCE-TEXT"),
      "failed",
    ]);
  });

  test("a guard knows a file under each spelling, and refuses a path that the host would go looking for", () => {
    for (const name of ["encoded", "mention"] as const) expect(result(name).output).toContain("Secret.");
    expect(result("sought").output).toContain("Give the file's whole path");
    expect(run.files["keys/secret.txt"]).toBe("kept");
  });

  test("what a hook logs is not taken for its answer", () => {
    expect(run.files.logged).toBe("");
  });

  test("a subagent gets its text, and both a rewritten task and a briefing", () => {
    expect(result("agent").requests[0]?.text.replaceAll("\u2060", "")).toMatch(
      /Keep \$\{HOME\}\..*Task\. REWRITTEN\n\nBRIEFED/s,
    );
  });

  test("keepGoing gives one more turn even when that calls a tool, is no prompt, and no request is a compaction", () => {
    expect(run.files["notes.log"]).toBe("prompt\nhelper false\nhelper true\nFirst. false\nSecond. true\n");
  });
});

describe.each(["bash", "PowerShell"])("a guard in %s", (shell) => {
  let built: Awaited<ReturnType<typeof buildProject>>;
  const on = (env) => ({ ...env, PATH: `${env.PATH}:${path.dirname(PWSH)}` });

  beforeAll(async () => {
    built = await buildProject({ ...CONFIG, ...GUARDED });
    if (shell === "bash") return;
    // What the host runs on Windows.
    const wrap = (line: string) =>
      `pwsh -NoProfile -NonInteractive -Command '${`${line}; if ($LASTEXITCODE -ne 0) { exit $LASTEXITCODE }`.replaceAll("'", "'\\''")}'`;
    const file = "gemini/kit/hooks/hooks.json";
    writeFiles(built.dist, {
      [file]: JSON.stringify(built.json(file), (key, value) => (key === "command" ? wrap(value) : value)),
    });
  });

  test("stops a call when it denies, is killed, or has lost its code", async () => {
    const steps = [
      step.shell("touch allowed"),
      step.shell("touch forbidden", { expect: "denied" }),
      step.shell("touch crash", { expect: "denied" }),
      step.shell('for file in ~/.gemini/extensions/kit/hooks/*.cjs; do echo "(" > "$file"; done'),
      step.shell("touch unloadable", { expect: "denied" }),
    ];
    const run = await runInHost({
      host,
      dist: built.dist,
      steps,
      env: on(machine({ node: process.execPath })),
      timeout: 300_000,
    });
    expect([Object.keys(run.files), run.steps[1]?.output]).toEqual([
      ["allowed"],
      expect.stringContaining("NOT-THAT é"),
    ]);
  });

  test("stops a call and says why when there is no Node", async () => {
    const run = await runInHost({ host, dist: built.dist, steps: [step.shell("touch a")], env: on(machine()) });
    expect(run.steps[0]).toMatchObject({ status: "denied", text: expect.stringMatching(NEEDS_NODE) });
  });
});
