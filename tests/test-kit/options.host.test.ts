import { once } from "node:events";
import { createServer } from "node:http";
import { describe, expect, onTestFinished, test } from "vitest";
import { HostRunError, runInHost, step } from "../../packages/testing/src/index";
import { factsOf, profileOf } from "../support/hosts";
import { FIXTURE_HOSTS, writeDist } from "./fixture";

const dist = writeDist();

async function servePage() {
  const server = createServer((request, response) => response.end(`PAGE at ${request.url}`)).listen(0, "127.0.0.1");
  onTestFinished(() => void server.close());
  await once(server, "listening");
  return `http://127.0.0.1:${server.address().port}`;
}

describe.each(FIXTURE_HOSTS)("%s", (host) => {
  const { lacks, ownOptions, silentOnBrokenSkills } = profileOf(host);
  const [canInvoke, canFetch] = [!lacks?.includes("invoke"), !lacks?.includes("fetch")];

  test("takes other plugins, stubs, settings, a compaction and the user's turns", async () => {
    const script = {
      invoke: step.invoke("hello", { args: "ARG-ONE", expect: canInvoke ? "ok" : "unsupported" }),
      findTools: step.findTools(),
      stub: step.tool("find", { id: 7 }),
      own: step.tool("stamp"),
      other: step.tool("stamp", {}, { plugin: "other" }),
      otherSkill: step.skill("hello", { plugin: "other" }),
      wrongPlugin: step.tool("find", {}, { plugin: "other", expect: "not-offered" }),
      fetch: step.fetch(`${await servePage()}/a?b`, { expect: canFetch ? "ok" : "unsupported" }),
      compact: step.compact(),
      prompt: step.prompt("SECOND-PROMPT"),
      ownSkill: step.skill("hello"),
      noCommand: step.invoke("absent", { expect: canInvoke ? "not-offered" : "unsupported" }),
    };
    const run = await runInHost({
      host,
      dist: writeDist({ remote: true }),
      alongside: [writeDist({ name: "other", withHooks: false })],
      stubs: {
        tracker: { tools: { find: ({ id }) => `Ticket ${id}`, unused: { description: "UNUSED-TOOL", run: "" } } },
      },
      settings: { flavour: "mint" },
      steps: Object.values(script),
    });
    const result = Object.fromEntries(Object.keys(script).map((key, index) => [key, run.steps[index]]));

    if (canInvoke) expect(result.invoke.text).toMatch(/(?=.*SKILL-BODY of kit)(?=.*ARG-ONE)/s);
    if (canFetch) expect(result.fetch.output).toContain("PAGE at /a?b");
    expect(run.offered.tools.find(({ name }) => name.endsWith("unused")).description).toContain("UNUSED-TOOL");
    expect(result.stub.output).toContain("Ticket 7");
    expect(run.stubCalls).toMatchObject([{ server: "tracker", tool: "find", input: { id: 7 } }]);
    expect(result.own.output).toContain("kit stamp  mint");
    expect(result.other.output).toContain("other stamp");
    expect(result.otherSkill.text).toContain("SKILL-BODY of other");
    expect(result.ownSkill.text).toContain("SKILL-BODY of kit");
    expect(result.compact.text).toContain("The script is under way.");
    expect(run.requests.filter(({ purpose }) => purpose === "compaction")).toHaveLength(1);
    expect(run.files["events.log"]).toContain("PreCompact");
    expect(result.prompt).toMatchObject({ status: "ok", text: expect.stringContaining("SECOND-PROMPT") });
    expect(run.requests.at(-1).text).toContain("The script is under way.");
  });

  test("asks for permission, and takes a model, arguments and config", async () => {
    const { received, ...extras } = ownOptions;
    const run = await runInHost({
      host,
      dist,
      ...extras,
      permissions: "ask",
      steps: [
        step.shell("touch refused-1", { expect: "denied" }),
        step.write("refused-2", "text\n", { expect: "denied" }),
        step.tool("stamp", {}, { expect: "denied" }),
        step.shell("touch granted-1", { expect: "ok" }),
        step.write("granted-2", "text\n", { expect: "ok" }),
        step.tool("stamp", { label: "granted" }, { expect: "ok" }),
      ],
    });
    expect(Object.keys(run.files).sort()).toEqual(["events.log", "granted-1", "granted-2"]);
    expect(run.requests[0].body.model).toBe(extras.model);
    expect(run.offered.skills.find(({ name }) => name === "hello").listing).toContain("Greets people.");
    expect(run.offered.servers.map(({ instructions }) => instructions)).toEqual(["SERVER-INSTRUCTIONS"]);
    expect(run.received).toMatch(received);
  });

  test("throws for a broken plugin and for steps that did not run", async () => {
    const everyBox = {
      "server.cjs": "process.exit(3)",
      "hooks/hooks.json": "{",
      "com.github.copilot/hooks/hooks.json": "{",
      "skills/hello/SKILL.md": "---\n: [\n---\n",
    };
    const steps = [
      step.skill("hello"),
      step.tool("stamp"),
      step.shell("touch forbidden", { expect: "denied" }),
      step.say("Bye."),
      step.shell("touch late"),
    ];
    const error = await runInHost({ host, dist: writeDist({ everyBox }), steps }).catch((caught) => caught);
    expect(error).toBeInstanceOf(HostRunError);
    expect(error.message).toMatch(/\[load-failed\].*hook/i);
    expect(error.message).toMatch(/\[load-failed\] The MCP server "kit-server".* did not start/);
    if (!silentOnBrokenSkills) expect(error.message).toMatch(/\[load-failed\].*skill.*hello/);
    expect(error.message).toContain('[not-offered] steps[0] (skill "hello")');
    expect(error.message).toContain('[not-offered] steps[1] (tool "stamp")');
    expect(error.message).toContain('[unexpected] steps[2] (shell "touch forbidden") should be denied, but is ok');
    expect(error.message).toContain('[not-reached] steps[4] (shell "touch late")');
    expect(error.run).toMatchObject({ exitCode: 0, files: { forbidden: "" } });
  });

  test("returns the problems that are allowed", async () => {
    const steps = [step.prompt("forbidden"), step.shell("touch a")];
    const run = await runInHost({ host, dist, steps, allow: ["not-reached", "exit-code"] });
    expect(run.steps.map(({ status }) => status)).toEqual(["denied", "not-reached"]);
    expect(run.problems[0].kind).toBe("not-reached");
    expect(run.requests).toEqual([]);
  });
});

const standardReaders = FIXTURE_HOSTS.filter((host) => factsOf(host).boxes.includes("agent-plugins"));

test.each(standardReaders)("%s: a server entry that the host drops is a failure to load", async (host) => {
  const mcp = {
    $schema: "https://agent-plugins.org/schemas/1.0.0/mcp.schema.json",
    mcpServers: { odd: { type: "stdio", command: "node", args: ["./server.cjs"], timeout: 5 } },
  };
  const odd = writeDist({ withHooks: false, everyBox: { "mcp.json": mcp } });
  await expect(runInHost({ host, dist: odd, box: "agent-plugins", steps: [] })).rejects.toThrow(/\[load-failed\].*odd/);
});

test.each(FIXTURE_HOSTS)("%s: a hook that crashes and a hidden skill are not failures to load", async (host) => {
  const everyBox = {
    "hook.cjs":
      'if (!/crash/.test(require("node:fs").readFileSync(0, "utf8"))) process.exit(); throw new Error("failed to run");',
    "skills/hidden/SKILL.md": "---\nname: hidden\ndescription: Hidden.\ndisable-model-invocation: true\n---\nBody\n",
    "skills/hidden/agents/openai.yaml": "policy:\n  allow_implicit_invocation: false\n",
  };
  const steps = [
    step.shell("echo crash", { expect: profileOf(host).deniesWhenHookCrashes ? "denied" : "ok" }),
    step.skill("hidden", { expect: "not-offered" }),
    step.write(".env", "KEY=1\n", { expect: "ok" }),
    step.say("crash"),
  ];
  const run = await runInHost({ host, dist: writeDist({ everyBox }), prompt: "crash", steps });
  expect(run).toMatchObject({ problems: [], files: { ".env": "KEY=1\n" } });
});
