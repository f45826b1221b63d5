// What hooks learn of edits, subagents and the conversation, from one session in each real host.
import { beforeAll, expect, test } from "vitest";
import { runInHost, step } from "../../packages/testing/src/index";
import { buildProject, part } from "../support/project";

const NOTE = `import fs from "node:fs"; import path from "node:path";
const note = (context, file, value) => fs.appendFileSync(context.projectDir + "/" + file, JSON.stringify(value) + "\\n");
const brief = (tool) => tool.changes.map(({ op, from, path: file, added, removed }) =>
  [op, ...[from ?? [], file].flat().map((each) => path.basename(each)), added, removed].join("|"));`;
const hook = (options: string) => part("Hook", options, NOTE);
let dist: string;

beforeAll(async () => {
  const edits = (event: string, result = "") =>
    hook(`event: "${event}", tools: ["edit"], run({ tool, sessionId }, context) {
      note(context, "${event}.log", { sessionId, changes: brief(tool) }); ${result} }`);
  ({ dist } = await buildProject({
    "hooks/before.ts": edits("PreToolUse"),
    "hooks/asked.ts": edits("PermissionRequest", "return { allow: true };"),
    "hooks/after.ts": edits("PostToolUse"),
    "hooks/start.ts": hook(
      'event: "SessionStart", run: async (_, context) => note(context, "start.log", await context.transcript())',
    ),
    "hooks/inside.ts": hook(`event: "PreToolUse", tools: ["edit"], async run({ agent }, context) {
      if (agent) note(context, "inside.log", await context.transcript()); }`),
    "hooks/stop.ts": hook(`event: "Stop", async run({ sessionId, lastMessage }, context) {
      note(context, "stop.log", { sessionId, lastMessage, transcript: await context.transcript() });
      return { keepGoing: "Go on." }; }`),
  }));
});

const cell = { id: "c1", cell_type: "code", source: ["old\n", "cell"], metadata: {}, outputs: [] };
const notebook = JSON.stringify({ nbformat: 4, nbformat_minor: 5, metadata: {}, cells: [cell] });
const files = { "old.txt": "old\n", "gone.txt": "gone\n", "n.ipynb": notebook };
const PATCH = step.raw(
  "apply_patch",
  "*** Begin Patch\n*** Update File: old.txt\n*** Move to: new.txt\n@@\n-old\n+new\n*** Delete File: gone.txt\n*** End Patch\n",
);
const PATCHED = {
  steps: [PATCH],
  before: ["move|old.txt|new.txt|new|old", "delete|gone.txt||gone\n"],
  after: ["move|old.txt|new.txt|new|old", "delete|gone.txt||"],
};
const REWRITTEN = ["update|old.txt|new\n|old\n", "update|n.ipynb|new|old\ncell"];
const CLAUDES_OWN = {
  steps: [
    step.read("old.txt"),
    step.write("old.txt", "new\n"),
    step.read("n.ipynb"),
    step.raw("NotebookEdit", { notebook_path: "n.ipynb", cell_id: "c1", new_source: "new" }, { force: true }),
  ],
  before: REWRITTEN,
  after: REWRITTEN,
};

test.each([
  { host: "claude", own: CLAUDES_OWN, nests: true },
  { host: "codex", own: PATCHED, nests: false },
  { host: "copilot", own: { steps: [], before: [], after: [] }, nests: true },
  { host: "copilot", model: "gpt-5.4", permissions: "ask", own: PATCHED, nests: true },
])("$host $model", async ({ host, model, permissions, own, nests }) => {
  const inner = nests ? [step.agent({ prompt: "Inner task.", steps: [step.write("inner.txt", "i\n")] })] : [];
  const run = await runInHost({
    ...{ host, model, permissions, dist, files, prompt: "Do the work." },
    steps: [
      step.write("main.txt", "one\n"),
      step.edit("main.txt", "one", "two"),
      ...own.steps,
      step.agent({ prompt: "Outer task.", steps: [step.write("sub.txt", "s\n"), ...inner, step.say("Handed back.")] }),
      ...(permissions ? [] : [step.shell("echo printed"), step.compact()]),
      step.say("FIRST"),
      step.say("DONE"),
    ],
  });
  const read = (name: string) => (run.files[`${name}.log`]?.trim().split("\n") ?? []).map((line) => JSON.parse(line));
  const changes = (name: string) => read(name).flatMap((each) => each.changes);
  const around = (middle: string[]) => [
    ...["add|main.txt|one\n|", "update|main.txt|two|one", ...middle, "add|sub.txt|s\n|"],
    ...(nests ? ["add|inner.txt|i\n|"] : []),
  ];
  expect(changes("PreToolUse")).toEqual(around(own.before));
  expect(changes("PostToolUse")).toEqual(around(own.after));
  if (permissions) expect(changes("PermissionRequest")).toEqual(around(own.before));

  const sessions = ["PreToolUse", "PermissionRequest", "PostToolUse", "stop"].flatMap(read);
  expect([...new Set(sessions.map(({ sessionId }) => sessionId))]).toEqual([expect.stringMatching(/^[\w-]{36}$/)]);

  const stops = read("stop");
  expect(stops.map(({ lastMessage }) => lastMessage)).toEqual(["FIRST", "DONE"]);
  const prompt = { role: "user", text: "Do the work." };
  const { transcript } = stops[0];
  expect(transcript.filter(({ role }) => role !== "tool")).toEqual([prompt, { role: "assistant", text: "FIRST" }]);
  const outputs = transcript.filter(({ role }) => role === "tool").map(({ text }) => text);
  expect(outputs.filter((text) => text.includes("Handed back."))).toHaveLength(1);
  expect(outputs.join()).not.toContain("sub.txt");
  if (!permissions) expect(outputs.filter((text) => text.includes("printed"))).toHaveLength(1);
  expect(stops[1].transcript.at(-1)).toEqual({ role: "assistant", text: "DONE" });
  expect(read("inside").map(([first]) => first)).toEqual(nests ? [prompt, prompt] : [prompt]);
  expect(read("start")[0].filter(({ role }) => role !== "user")).toEqual([]);
});
