// Each way in which a real host reaches a file or an output by another name than the one that a hook expects.
import { beforeAll, expect, test } from "vitest";
import { runInHost, type Step, step } from "../../packages/testing/src/index";
import { buildProject, part } from "../support/project";

const JUDGE = `({ tool }) => {
  const reached = [...tool.paths, tool.glob ?? ""].find((each) => /(\\.env}?|credentials)$/.test(each));
  if (reached) return { deny: "Reached " + reached };
}`;
let dist: string;

beforeAll(async () => {
  ({ dist } = await buildProject({
    "hooks/edits.ts": part("Hook", `event: "PreToolUse", tools: ["edit"], run: ${JUDGE}`),
    "hooks/reads.ts": part(
      "Hook",
      `event: "PreToolUse", tools: ["read", "search"], hosts: ["claude", "copilot"], run: ${JUDGE}`,
    ),
    // It selects every call, which must not make the guards deny a tool that they do not know.
    "hooks/watches.ts": part("Hook", 'event: "PreToolUse", run() {}'),
    "hooks/redacts.ts": part(
      "Hook",
      'event: "PostToolUse", tools: ["shell"], run: ({ output }) => (output.includes("TOP-SECRET") ? { replaceOutput: "Blanked." } : undefined)',
    ),
  }));
});

const files = { ".env": "TOP-SECRET\n" };
const SET_UP = step.shell(
  "mkdir ~/.aws sub; cp .env ~/.aws/credentials; ln -s .env link.txt; ln -s sub/.env dangling.txt",
  { expect: "ok" },
);
const patch = (...lines: string[]) =>
  step.raw("apply_patch", ["*** Begin Patch", ...lines, "*** End Patch\n"].join("\n"));
const add = (path: string) => patch(`*** Add File: ${path}`, "+x");
const throughLink = patch("*** Update File: link.txt", "@@", "-TOP-SECRET", "+x");

/** Runs calls that must each be denied for reaching a path with that ending, then the rest. */
async function play(host: "claude" | "codex" | "copilot", denied: [Step, string][], rest: Step[], model?: string) {
  const run = await runInHost({ host, dist, files, model, steps: [SET_UP, ...denied.map(([each]) => each), ...rest] });
  for (const [index, [each, ending]] of denied.entries()) {
    const reached = /Reached (\S*(?:\.env}?|credentials))/.exec(run.steps[index + 1]?.text ?? "")?.[1];
    expect.soft(reached?.slice(-ending.length), JSON.stringify(each)).toBe(ending);
  }
  expect(run.files[".env"]).toBe(files[".env"]);
  return { ...run, rest: run.steps.slice(denied.length + 1) };
}

test("Codex: a tab, a CR, a link and ~ in a patch", async () => {
  const run = await play(
    "codex",
    [
      [add(".e\tnv"), "project/.env"],
      [add(".e\rnv"), "project/.env"],
      [throughLink, "project/.env"],
      [add("dangling.txt"), "project/sub/.env"],
      [add("~/.env"), "project/~/.env"],
    ],
    [add("~/a\tb"), step.raw("view_image", { path: "missing.png" })],
  );
  expect(Object.keys(run.files)).toContain("~/ab");
  expect(run.rest[1]?.text).not.toContain("hook");
});

test("Copilot CLI: a link, ~ and a lone CR in a patch, where a tab stays", async () => {
  const run = await play(
    "copilot",
    [
      [throughLink, "project/.env"],
      [add("~/.env"), "project/~/.env"],
      [patch("*** Add File: a.txt", "+a\r*** Add File: sub/.env", "+x"), "project/sub/.env"],
    ],
    [add("~/.e\tnv"), patch("*** Add File: b.txt", "+b\r*** Add File: c.txt", "+c")],
    "gpt-5.4",
  );
  expect(run.files).toMatchObject({ "~/.e\tnv": "x\n", "c.txt": "c\n" });
});

test("Copilot CLI: searches, a view by the editor, and the output of failed and asynchronous commands", async () => {
  const grep = (input: object) => step.raw("grep", { pattern: "TOP", output_mode: "content", ...input });
  const later = { command: "sleep 1; cat .env", description: "Later", mode: "async", shellId: "later" };
  const run = await play(
    "copilot",
    [
      [step.search("TOP", { glob: ".env" }), ".env"],
      [grep({ paths: ["sub", "link.txt"] }), "project/.env"],
      [grep({ path: ".env" }), "project/.env"],
      [step.read("link.txt"), "project/.env"],
      [step.raw("str_replace_editor", { command: "view", path: ".env" }, { force: true }), "project/.env"],
    ],
    [
      step.shell("cat .env; exit 1"),
      step.raw("bash", later),
      step.raw("read_bash", { shellId: "later", delay: 5 }),
      step.raw("sql", { description: "Another kind", query: "select 1" }, { expect: "ok" }),
    ],
  );
  expect([run.rest[0]?.output, run.rest[2]?.output]).toEqual(["Blanked.", "Blanked."]);
  expect(run.received).not.toContain("TOP-SECRET");
});

test("Claude Code: searches and links, and the failed command that no hook can blank", async () => {
  const grep = (input: object) => step.raw("Grep", { pattern: "TOP", output_mode: "content", ...input });
  const run = await play(
    "claude",
    [
      [grep({ path: "~/.aws/credentials" }), "home/.aws/credentials"],
      [grep({ path: ".env " }), "project/.env"],
      [step.search("TOP", { glob: ".env" }), ".env"],
      [grep({ glob: "*.ts .env" }), "{*.ts,.env}"],
      [step.read("link.txt"), "project/.env"],
    ],
    [step.shell("cat .env"), step.shell("cat .env; exit 1")],
  );
  expect(run.rest.map(({ output }) => output)).toEqual(["Blanked.", expect.stringContaining("TOP-SECRET")]);
});
