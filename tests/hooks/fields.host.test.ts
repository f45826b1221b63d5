// The grid of fields: each that a host is said to give, on each event that it has.
import { beforeAll, expect, test } from "vitest";
import { EVENT_RESULTS, fieldsOf } from "../../packages/core/src/index";
import { runInHost, step } from "../../packages/testing/src/index";
import { configForAll, DRIVEN_HOSTS, hostsWith, profileOf, supportOf } from "../support/hosts";
import { buildProject, part } from "../support/project";

const EVENTS = Object.keys(EVENT_RESULTS);
const READ = { transcript: "await context.transcript()", changes: "event.tool.changes" };
const PROMPT = { role: "user", text: "Do the work." };
const text = expect.stringMatching(/./);
const EXPECTED = {
  sessionId: text,
  agent: { id: text, type: expect.any(String) },
  transcript: expect.arrayContaining([PROMPT]),
  changes: [expect.objectContaining({ path: expect.stringMatching(/\.txt$/), added: expect.stringContaining("new") })],
  source: "startup",
  reason: text,
  output: expect.stringContaining("printed"),
  error: text,
  continued: false,
  lastMessage: expect.stringMatching(/^(Handed back|Done)\.$/),
  trigger: "auto",
};
let dist: string;

beforeAll(async () => {
  const hooks = EVENTS.map((event) => {
    const reads = fieldsOf(event).map(
      (field) => `${field}: await (async () => ${READ[field] ?? `event.${field}`})().catch(String)`,
    );
    const run = `async run(event, context) {
      fs.appendFileSync(context.projectDir + "/${event}.log", JSON.stringify({ ${reads.join()} }) + "\\n");
      ${event === "PermissionRequest" ? "return { allow: true };" : ""}
    }`;
    const options = `event: "${event}", hosts: ${JSON.stringify(hostsWith({ event }))}, ${run}`;
    return [`hooks/${event.toLowerCase()}.ts`, part("Hook", options, 'import fs from "node:fs";')];
  });
  ({ dist } = await buildProject({ ...configForAll(), ...Object.fromEntries(hooks) }));
});

test.each(DRIVEN_HOSTS)("%s gives each field that the grid says", async (host) => {
  const { failing, compacting, askingOnlyAbout } = profileOf(host).grid("");
  const has = (event: string) => supportOf(host, { event }) !== "unsupported";
  const expected = {
    ...EXPECTED,
    agent: profileOf(host).lacks?.includes("subagents") ? undefined : EXPECTED.agent,
    trigger: compacting ? "manual" : EXPECTED.trigger,
  };
  const write = (file: string) => step.write(file, "new\n");
  const { files } = await runInHost({
    ...{
      host,
      dist,
      prompt: PROMPT.text,
      permissions: has("PermissionRequest") ? "ask" : "allow",
      config: askingOnlyAbout?.("asked.txt"),
      allow: ["unsupported"],
    },
    steps: [
      write("a.txt"),
      step.shell("ln -s gone/deeper dangling"),
      failing.edit ?? write("dangling/fails.txt"),
      step.agent({
        steps: [...(askingOnlyAbout ? [write("asked.txt")] : []), write("b.txt"), step.say("Handed back.")],
      }),
      step.shell("echo printed"),
      step.compact(),
      step.say("Done."),
      ...(compacting ? [compacting] : []),
    ],
  });
  const seen = (event: string) => (files[`${event}.log`]?.trim().split("\n") ?? []).map((line) => JSON.parse(line));
  for (const event of EVENTS) {
    for (const field of fieldsOf(event).filter((field) => supportOf(host, { event, field }) !== "unsupported")) {
      // The script has a subagent only on these events.
      if (field === "agent" && !/^(Subagent|PreToolUse$|PostToolUse$|Permission)/.test(event)) continue;
      const isEarly = field === "transcript" && /^(SessionStart|UserPromptSubmit)$/.test(event);
      const values = seen(event).map((fields) => fields[field]);
      expect.soft(values, `${field} on ${event}`).toContainEqual(isEarly ? expect.any(Array) : expected[field]);
    }
  }
  expect(new Set(EVENTS.flatMap(seen).map(({ sessionId }) => sessionId)).size).toBe(1);
});
