import { describe, expect, test } from "vitest";
import { runInHost, step } from "../../packages/testing/src/index";
import { factsOf, profileOf } from "../support/hosts";
import { FIXTURE_HOSTS, writeDist } from "./fixture";

const dist = writeDist();

/** Each host as it comes, then with each of its other boxes and models. */
const targets = FIXTURE_HOSTS.flatMap((host) => [
  { host },
  ...factsOf(host)
    .boxes.slice(1)
    .map((box) => ({ host, box })),
  ...profileOf(host)
    .models.slice(1)
    .map((model) => ({ host, ...model })),
]);

describe.each(targets)("%o", ({ showsToolsAsCode, ...target }) => {
  const {
    lacks,
    skillListing = /Greets people\./,
    defersTools = false,
    dropsServerInstructions,
  } = profileOf(target.host);
  const hasAgents = !lacks?.includes("named agent");

  test("plays every kind of step", async () => {
    const script = {
      skill: step.skill("hello"),
      tool: step.tool("stamp", { label: "one" }),
      toolError: step.tool("break-it", { label: "two" }, { expect: "failed" }),
      toolDenied: step.tool("stamp", { label: "forbidden" }, { expect: "denied" }),
      shell: step.shell("echo made > made.txt; echo rejected; node -p 6*7", { expect: "ok" }),
      shellError: step.shell("exit 3", { expect: "failed" }),
      shellDenied: step.shell("touch forbidden.txt", { expect: "denied" }),
      write: step.write("new file.txt", "fresh\n", { expect: "ok" }),
      writeDenied: step.write("forbidden.env", "KEY=1\n", { expect: "denied" }),
      edit: step.edit("notes.txt", "old", "new", { expect: "ok" }),
      editError: step.edit("notes.txt", "absent", "new", { expect: "failed" }),
      read: step.read("notes.txt", { expect: "ok" }),
      search: step.search("need.e", { expect: "ok" }),
      general: step.agent({
        prompt: "TASK-ONE",
        steps: [step.shell("echo inner > inner.txt"), step.say("AGENT-ANSWER")],
        expect: "ok",
      }),
      named: step.agent({
        name: "reviewer",
        steps: [step.read("notes.txt")],
        expect: hasAgents ? "ok" : "unsupported",
      }),
      noSkill: step.skill("init", { expect: "not-offered" }),
      noTool: step.tool("it", {}, { expect: "not-offered" }),
      noRaw: step.raw("no_such_tool", {}, { expect: "not-offered" }),
      forced: step.raw("no_such_tool", {}, { force: true, expect: "failed" }),
      elsewhere: step.shell("touch elsewhere.txt", { hosts: [] }),
      say: step.say("First answer."),
      afterStop: step.shell("echo again > again.txt"),
    };
    const run = await runInHost({
      ...target,
      dist,
      prompt: "--PROMPT é",
      files: { "notes.txt": "first\nan old line\nlast\n", "src/a.txt": "a needle here\n" },
      env: { KEEP_GOING: "1" },
      steps: Object.values(script),
    });
    const result = Object.fromEntries(Object.keys(script).map((key, index) => [key, run.steps[index]]));

    expect(result.skill).toMatchObject({ status: "ok", text: expect.stringContaining("SKILL-BODY of kit") });
    expect(result.tool).toMatchObject({ status: "ok", output: expect.stringContaining("kit stamp one") });
    expect(result.shell.output).toContain("42");
    expect(result.shellDenied.text).toContain("GUARD-SAYS-NO");
    expect(result.read.output).toContain("an new line");
    expect(result.search.output).toContain("a needle here");
    expect(result.general.text).toContain("AGENT-ANSWER");
    expect(result.general.requests[0].text).toContain("TASK-ONE");
    expect(result.elsewhere.status).toBe("skipped");
    expect(result.say.text).toContain("KEEP-GOING");
    if (hasAgents) {
      expect(result.named.requests[0].text).toContain("AGENT-BODY");
      expect(result.named.steps[0].output).toContain("an new line");
      expect(run.offered.agents.find(({ id }) => id === "kit:reviewer").listing).toContain("Reviews changes.");
    }
    expect(run.files).toEqual({
      "again.txt": "again\n",
      "events.log": expect.stringContaining("SessionStart"),
      "inner.txt": "inner\n",
      "made.txt": "made\n",
      "new file.txt": "fresh\n",
      "notes.txt": "first\nan new line\nlast\n",
      "src/a.txt": "a needle here\n",
    });

    expect(run.received).toContain("START-CONTEXT");
    expect(run.received).toContain("--PROMPT é");
    expect(run.offered.skills.filter(({ fromPlugin }) => fromPlugin)).toMatchObject([
      { name: "hello", listing: expect.stringMatching(skillListing) },
    ]);
    expect(run.offered.tools.find(({ name }) => name.endsWith("stamp"))).toMatchObject({
      deferred: defersTools,
      ...(showsToolsAsCode
        ? { description: expect.stringContaining("label?: string") }
        : { inputSchema: { properties: { label: { type: "string" } } } }),
    });
    expect(run.offered.servers.map(({ instructions }) => instructions)).toEqual(
      dropsServerInstructions ? [] : ["SERVER-INSTRUCTIONS"],
    );
    expect(run.requests.at(-1).time).toBeGreaterThan(run.requests[0].time);
    expect(run.events.length).toBeGreaterThan(0);
    expect(run).toMatchObject({ exitCode: 0, problems: [] });
  });
});
