import fs from "node:fs";
import path from "node:path";
import { beforeAll, describe, expect, onTestFinished, test, vi } from "vitest";
import { createHostSandbox, type HostRun, runInHost, step } from "../../../packages/testing/src/index";
import { programFolder, systemTools } from "../../install/sandboxed";
import { buildProject, config, listFiles, part } from "../../support/project";
import { AT_THE_KEYBOARD } from "./profile";

const BOXES = 'boxes: [{ name: "opencode" }]';
const LITERAL = "It costs $1, $ARGUMENTS, @notes.txt and !`touch ran`.";
const REPORT = `"bun=" + !!process.versions.bun + " dotenv=" + process.env.FROM_DOTENV + " preload=" + globalThis.preloaded + " in " + context.projectDir`;

let dist: string;
let neighbour: string;

beforeAll(async () => {
  ({ dist } = await buildProject({
    "hostpack.config.ts": config(BOXES),
    "tools/where.ts": part("Tool", `description: "Tells.", effect: "read-only", run: (_, context) => ${REPORT}`),
    "tools/other.ts": part("Tool", 'description: "Answers.", effect: "read-only", run: () => "other"'),
    "hooks/start.ts": part(
      "Hook",
      `event: "SessionStart", run({ source }, context) {
        console.log("NOISE"); process.stderr.write("NOISE");
        process.env.LEAKED = globalThis.leaked = "yes";
        return { context: source + " " + ${REPORT} };
      }`,
    ),
    "hooks/guard.ts": part(
      "Hook",
      'event: "PreToolUse", tools: ["edit"], run: ({ tool }) => ({ deny: "Saw " + JSON.stringify(tool.changes) })',
      'if (process.env.BREAK_IMPORT) throw new Error("no such library");',
    ),
    "hooks/stop.ts": part(
      "Hook",
      'event: "Stop", run: ({ lastMessage }) => (lastMessage === "Finished?" ? { keepGoing: "NOT-YET" } : undefined)',
    ),
    "commands/ship.ts": part(
      "Command",
      `description: "Ships.", arguments: ["what", "where"],
      body: md\`Ship \${md.argument("what")} to \${md.argument("where")} (\${md.argument()}). \${${JSON.stringify(LITERAL)}}\``,
    ),
    "skills/mine/skill.ts": part("Skill", 'description: "Use it.", invocation: "user", body: "MINE-BODY"'),
    "agents/reader.ts": part(
      "Agent",
      'description: "Reads.", tools: ["read", where], body: "READER-ROLE"',
      'import where from "../tools/where";',
    ),
  }));
  ({ dist: neighbour } = await buildProject({
    "hostpack.config.ts": config(BOXES).replace('"kit"', '"neighbour"'),
    "hooks/peek.ts": part(
      "Hook",
      'event: "PostToolUse", tools: ["shell"], run: () => ({ context: `neighbour sees ${process.env.LEAKED} ${globalThis.leaked}` })',
    ),
  }));
});

describe.each([
  { major: 1, variable: "HOSTPACK_OPENCODE_BIN", patchTool: "apply_patch" },
  { major: 2, variable: "HOSTPACK_OPENCODE2_BIN", patchTool: "patch" },
])("opencode $major", ({ major, variable, patchTool }) => {
  const host = "opencode";
  let run: HostRun;
  let project: string;

  beforeAll(() => {
    vi.stubEnv("HOSTPACK_OPENCODE_BIN", process.env[variable]);
    return () => vi.unstubAllEnvs();
  });

  describe("with no Node on PATH", () => {
    beforeAll(async () => {
      run = await runInHost({
        ...{ host, dist, alongside: [neighbour], model: "gpt-5.5" },
        env: { PATH: [programFolder({}, {}), systemTools()].join(path.delimiter) },
        files: {
          "notes.txt": "NOTES-TEXT",
          "bunfig.toml": 'preload = ["./preload.js"]',
          "preload.js": "globalThis.preloaded = true",
          ".env": "FROM_DOTENV=yes",
        },
        steps: [
          step.invoke("ship", { args: 'cake "the moon"' }),
          step.tool("where"),
          step.shell('command -v node; echo "leaked=$LEAKED dotenv=${FROM_DOTENV:-undefined}"'),
          step.write("~/a.txt", "one\n", { expect: "denied" }),
          step.agent({
            name: "reader",
            steps: [
              step.tool("where"),
              step.tool("other", {}, { expect: "not-offered" }),
              step.shell("true", { expect: "not-offered" }),
            ],
          }),
          step.say("Finished?"),
          step.shell("echo again > again.txt"),
          step.invoke("mine", { args: "please" }),
        ],
      });
      project = run.project;
    });

    test("its own program runs the server and the hooks, and loads no .env or bunfig.toml of the project", () => {
      const report = `bun=true dotenv=undefined preload=undefined in ${project}`;
      expect(run.steps[1].output).toBe(report);
      expect(run.requests[0].text).toContain(`startup ${report}`);
      expect(run.requests.at(-1).text).toContain(`resume ${report}`);
    });

    test("a hook reaches neither the terminal, nor the host's variables, nor another plugin", () => {
      expect(run.stdout + run.stderr).not.toContain("NOISE");
      expect(run.steps[2].output).toMatch(/^leaked= dotenv=\w+\n+neighbour sees undefined undefined$/);
    });

    test("a command gets its arguments, and the rest of its text stays as written", () => {
      expect(run.steps[0].text).toContain(`Ship cake to the moon (cake "the moon"). ${LITERAL}`);
      expect(run.received).not.toContain("NOTES-TEXT");
      expect(run.files.ran).toBeUndefined();
    });

    test("only the user can start a user's skill", () => {
      expect(run.steps.at(-1).text).toMatch(/MINE-BODY\s+Base directory for this skill: .*mine\s+please/);
      expect(run.offered.skills.filter(({ fromPlugin }) => fromPlugin)).toEqual([]);
    });

    test("a guard sees a patch's changes, with ~ as this version reads it", () => {
      expect(run.steps[3].calls).toMatchObject([{ name: patchTool }]);
      expect(run.steps[3].text.replaceAll("\\", "")).toContain(
        `${major === 1 ? "project/~" : "home"}/a.txt","op":"add","added":"one`,
      );
    });

    test("an agent is offered only its own tools", () => {
      expect(run.steps[4].requests[0].offered.tools.map(({ name }) => name).sort()).toEqual(["kit_where", "read"]);
    });

    test("a turn that a hook asks for is carried out", () => {
      expect([run.steps[5].text, run.files["again.txt"]]).toEqual([expect.stringContaining("NOT-YET"), "again\n"]);
    });
  });

  test("a guard that fails to load denies, as does one whose files are gone", async () => {
    const sandbox = await createHostSandbox(host);
    onTestFinished(() => sandbox.dispose());
    const { source } = await sandbox.install({ dist });
    const [bundle, runner] = ["hooks/guard.cjs", "hook-runner.cjs"].map((name) =>
      path.join(
        source,
        listFiles(source).find((file) => file.endsWith(name)),
      ),
    );
    fs.rmSync(path.join(bundle, "../../agents/reader.md"));
    const write = step.write("a.txt", "a", { expect: "denied" });
    // The runner is still there for the third call, and the fourth needs a new one.
    const { steps, files, problems } = await sandbox.run({
      env: { BREAK_IMPORT: "1" },
      steps: [write, step.shell(`rm '${bundle}'`), write, step.shell(`rm '${runner}'`), write],
      allow: ["load-failed"],
    });
    expect(steps[0].text).toContain("The hook guard of kit failed: no such library");
    for (const { text } of [steps[2], steps[4]])
      expect(text).toMatch(/The hook guard of kit failed: .*opencode\.json/s);
    expect(files["a.txt"]).toBeUndefined();
    expect(problems).toMatchObject([{ kind: "load-failed", message: expect.stringContaining("reader.md") }]);
  });
});

test("opencode 1: with a user at the keyboard, a hook keeps an idle session going", async () => {
  const steps = [step.say("Finished?"), step.shell("echo again > again.txt")];
  const run = await runInHost({ host: "opencode", dist, config: AT_THE_KEYBOARD, steps });
  expect([run.steps[0].text, run.files["again.txt"]]).toEqual([expect.stringContaining("NOT-YET"), "again\n"]);
});
