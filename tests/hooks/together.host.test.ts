import { beforeAll, describe, expect, test } from "vitest";
import { allHosts, runInHost, step } from "../../packages/testing/src/index";
import { buildProject, part } from "../support/project";

const rewrites = (word) =>
  part(
    "Hook",
    `event: "PreToolUse", tools: ["shell"], run: ({ tool }) =>
      tool.command.includes("${word}") ? { rewrite: { command: tool.command.replace("${word}", "${word.toLowerCase()}") } } : undefined`,
  );
const tells = (mark) => part("Hook", `event: "UserPromptSubmit", run: () => ({ context: "${mark}" })`);
// It outlives the session, unless the host waits for it.
const CHILD = `setTimeout(() => require("fs").writeFileSync("child-ended", ""), 90_000)`;

let dist: string;
beforeAll(async () => {
  ({ dist } = await buildProject({
    "hooks/a-first.ts": rewrites("AAA"),
    "hooks/b-second.ts": rewrites("BBB"),
    "hooks/guard.ts": part(
      "Hook",
      `event: "PreToolUse", tools: ["shell"], async run({ tool }) {
        await new Promise((resolve) => setTimeout(resolve, 50));
        if (tool.command.includes("bad")) return { deny: "Refused." };
      }`,
    ),
    "hooks/stuck.ts": part(
      "Hook",
      `event: "PreToolUse", onError: "ignore", timeout: 2, async run({ tool }) { await null; while (tool.command?.includes("stuck")); }`,
    ),
    "hooks/prompt-a.ts": tells("PROMPT-A-MARK"),
    "hooks/prompt-b.ts": tells("PROMPT-B-MARK"),
    "hooks/start.ts": part(
      "Hook",
      `event: "SessionStart", timeout: 120, run() {
        spawn(process.execPath, ["-e", ${JSON.stringify(CHILD)}], { detached: true, stdio: "inherit" }).unref();
        return { context: "START-MARK" };
      }`,
      'import { spawn } from "node:child_process";',
    ),
  }));
});

describe.each(allHosts)("%s", (host) => {
  let run: Awaited<ReturnType<typeof runInHost>>;
  const sent = () => JSON.stringify(run.requests.at(-1)?.body);
  beforeAll(async () => {
    const commands = ["echo AAA BBB", "touch stuck", "touch stuck-bad"];
    run = await runInHost({ host, dist, steps: commands.map((command) => step.shell(command)), timeout: 300_000 });
  });

  test("two rewrites both apply", () => {
    expect(run.steps[0]?.output).toContain("aaa bbb");
  });

  test("two contexts both reach the model", () => {
    expect(sent()).toMatch(/PROMPT-A-MARK.+PROMPT-B-MARK/);
  });

  test("a stuck hook that is no guard neither blocks a call nor loses a guard's denial", () => {
    expect(run.steps.slice(1)).toMatchObject([
      { status: "ok" },
      { status: "denied", text: expect.stringContaining("Refused") },
    ]);
    expect([run.files.stuck, run.files["stuck-bad"]]).toEqual(["", undefined]);
  });

  test("the host does not wait for a detached child", () => {
    expect(sent()).toContain("START-MARK");
    expect(run.files["child-ended"]).toBeUndefined();
  });
});
