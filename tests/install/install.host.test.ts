import fs from "node:fs";
import path from "node:path";
import { describe, expect, test } from "vitest";
import { step } from "../../packages/testing/src/host/step";
import { startDev } from "../dev/dev-session";
import { configForAll, DRIVEN_HOSTS, factsOf, profileOf } from "../support/hosts";
import { config, makeProject, part, tempFolder, writeFiles } from "../support/project";
import { programFolder, sandboxed, systemTools } from "./sandboxed";

const skill = (body: string) => `---\ndescription: Says a word. Use when asked for it.\n---\n${body}\n`;
const GUARD = part(
  "Hook",
  'event: "PreToolUse", tools: ["shell"], run: ({ tool }) => tool.command.includes("--force") ? { deny: "No force." } : undefined',
);
const SETTINGS = `import { defineSettings } from "hostpack";
export default defineSettings({ team: { type: "string", description: "The team.", default: "none" } });`;

/** It counts its calls in the data folder. */
const counter = (label: string) =>
  part(
    "Tool",
    `description: "Counts.", effect: "write", run(_input, { dataDir }) {
      fs.appendFileSync(dataDir + "/calls", ".");
      return ["${label}", "calls=" + fs.statSync(dataDir + "/calls").size, "team=" + settings.team, "<" + dataDir + ">"].join(" ");
    }`,
    'import fs from "node:fs"; import settings from "../settings";',
  );

const kit = (label: string) => ({
  ...configForAll(),
  "settings.ts": SETTINGS,
  "skills/hello/SKILL.md": skill(`skill-${label}`),
  "tools/count.ts": counter(`tool-${label}`),
  "hooks/guard.ts": GUARD,
});

describe.each(DRIVEN_HOSTS)("%s", (host) => {
  const approval = (severity: string) => (factsOf(host).approveHooksWith ? [`${severity} hooks-untrusted`] : []);
  const marketplaceCommands = factsOf(host).adapter.box.catalogue ? 1 : 0;

  test("install, install again, replace and uninstall, with the data and settings kept", {
    timeout: 480_000,
  }, async () => {
    const { sandbox, json, text } = await sandboxed(host);
    const dir = makeProject(kit("one"), path.join(tempFolder(), "My Plugins & é"));

    const dry = await json(dir, ["install", "--dry-run"]);
    expect(dry).toMatchObject({ code: 0, dryRun: true, hosts: [{ host, plugins: ["kit"] }] });
    expect(fs.existsSync(path.join(dir, "dist"))).toBe(false);
    const installed = await json(dir, ["install"]);
    expect(installed).toMatchObject({ code: 0, findings: approval("warning"), host: { commands: dry.host.commands } });
    expect(installed.host.commands).toHaveLength(1 + marketplaceCommands);

    const first = await sandbox.run({
      steps: [step.skill("hello"), step.tool("count"), step.shell("echo --force", { expect: "denied" })],
    });
    expect(first.steps[0].text).toContain("skill-one");
    expect(first.steps[1].text).toContain("tool-one calls=1 team=none");
    const data = /<(\/.*?)>/.exec(first.steps[1].output)?.[1] as string;
    const { storeSettings } = profileOf(host);
    if (storeSettings) await storeSettings(sandbox, '{"team":"red"}');
    else writeFiles(data, { "settings.json": '{"team":"red"}' });

    writeFiles(dir, { ...kit("two"), "tools/added.ts": counter("tool-added") });
    const stale = await json(dir, ["doctor"]);
    expect(stale).toMatchObject({ code: 1, findings: ["error install-stale", ...approval("error")] });
    expect(stale.host).toMatchObject({
      version: stale.host.testedVersion,
      plugins: [{ status: "stale", version: "1.0.0", servers: [{ name: "kit", status: "started", tools: 1 }] }],
    });

    expect(await json(dir, ["install"])).toMatchObject({ code: 0, findings: approval("warning") });
    const second = await sandbox.run({ steps: [step.skill("hello"), step.tool("count"), step.tool("added")] });
    expect(second.steps[0].text).toContain("skill-two");
    expect(second.steps[1].text).toContain("tool-two calls=2 team=red");

    const other = makeProject({ ...kit("three"), "package.json": '{ "version": "2.0.0" }' });
    const refused = await json(other, ["install"]);
    expect(refused).toMatchObject({ code: 1, findings: ["error marketplace-taken"], host: { commands: [] } });
    expect(refused.said).toContain(dir);
    expect(await json(other, ["uninstall"])).toMatchObject({
      code: 0,
      host: { commands: [], notes: marketplaceCommands ? [expect.stringContaining("left alone")] : [] },
    });
    expect(await json(other, ["install", "--replace"])).toMatchObject({ code: 0, findings: approval("warning") });
    const third = await sandbox.run({ steps: [step.tool("count")] });
    expect(third.steps[0].text).toContain("tool-three calls=4 team=red");
    expect(await json(other, ["doctor"])).toMatchObject({
      findings: approval("error"),
      host: { plugins: [{ status: "current", version: "2.0.0" }] },
    });

    writeFiles(other, { "hostpack.config.ts": "broken {{" });
    const removed = await text(other, ["uninstall"]);
    expect(removed).toMatchObject({ code: 0, stderr: "", stdout: expect.stringContaining(": removed kit") });
    expect(removed.stdout).toContain(`stays, with any settings.json in it: ${data}`);
    expect(fs.readFileSync(path.join(data, "calls"), "utf8")).toBe("....");
    const after = await sandbox.run({ steps: [step.shell("echo --force", { expect: "ok" })] });
    expect(JSON.stringify(after.offered)).not.toMatch(/hello|kit/);
    expect(await json(dir, ["doctor"])).toMatchObject({ code: 1, findings: ["error not-installed"] });
  });

  const withoutNode = factsOf(host).needsNoNode ? "doctor finds no fault" : "doctor says so";
  test(`without a Node that can run it, ${withoutNode} and the guard blocks`, async () => {
    const { sandbox, json } = await sandboxed(host);
    const dir = makeProject({ ...configForAll(), "hooks/guard.ts": GUARD });
    await json(dir, ["install"]);
    // What Node 12 does with a hook.
    const oldNode = `if (process.argv[2] === "--version") console.log("v12.22.12");
      else { console.error("SyntaxError: Unexpected token '?'"); process.exit(1); }`;
    for (const [code, scripts] of [
      ["node-missing", {}],
      ["node-old", { node: oldNode }],
    ] as const) {
      const PATH = [programFolder({ [host]: sandbox.binary }, scripts), systemTools()].join(path.delimiter);
      expect(await json(dir, ["doctor"], { PATH })).toMatchObject(
        factsOf(host).needsNoNode
          ? { code: 0, findings: [] }
          : { code: 1, findings: [`error ${code}`, ...approval("error")] },
      );
      const run = await sandbox.run({
        env: { PATH },
        steps: [step.shell("echo --force > ran.txt", { expect: "denied" })],
        allow: ["load-failed"],
      });
      expect(run.files["ran.txt"]).toBeUndefined();
    }
  });

  test("--plugin picks one of a marketplace, which goes with its last plugin", { timeout: 360_000 }, async () => {
    const { sandbox, json } = await sandboxed(host);
    const plugin = (name: string) => ({
      [`plugins/${name}/package.json`]: '{ "version": "1.0.0" }',
      [`plugins/${name}/hostpack.config.ts`]: configForAll()["hostpack.config.ts"].replace('"kit"', `"${name}"`),
      [`plugins/${name}/skills/${name}/SKILL.md`]: skill(name),
    });
    const dir = makeProject({
      "hostpack.config.ts": `import { defineMarketplace } from "hostpack";
        export default defineMarketplace({ name: "team", owner: "Team", plugins: ["plugins/*"] });`,
      ...plugin("one"),
      ...plugin("two"),
    });
    const statuses = async () => (await json(dir, ["doctor"])).host.plugins.map(({ status }) => status);

    expect(await json(dir, ["install", "--plugin", "two"])).toMatchObject({ code: 0, findings: [] });
    expect(await statuses()).toEqual(["not-installed", "current"]);
    expect(await json(dir, ["install"])).toMatchObject({ code: 0, host: { plugins: ["one", "two"] } });
    expect((await json(dir, ["uninstall", "--dry-run"])).host.commands).toHaveLength(2 + marketplaceCommands);
    expect((await json(dir, ["uninstall", "--plugin", "two"])).host.commands).toHaveLength(1);
    expect(await statuses()).toEqual(["current", "not-installed"]);

    fs.rmSync(path.join(dir, "dist"), { recursive: true });
    expect(await json(dir, ["uninstall"])).toMatchObject({ code: 0, findings: [] });
    const { driver } = await factsOf(host).adapter.testing();
    if (typeof driver.list === "function") return expect(driver.list(sandbox.home)).toEqual([]);
    const left = await sandbox.exec(
      marketplaceCommands ? ["plugin", "marketplace", "list", "--json"] : driver.list.args,
    );
    expect(left).toMatchObject({ exitCode: 0, stdout: expect.not.stringMatching(/team|\bone\b/) });
  });
});

test("doctor follows Codex's approvals, and dev --install refreshes its copy", async () => {
  const { sandbox, env, json, text } = await sandboxed("codex");
  const dir = makeProject({ "hooks/guard.ts": GUARD, "skills/hello/SKILL.md": skill("word-1") });
  const configFile = path.join(sandbox.home, ".codex/config.toml");
  const dev = startDev(dir, ["--install"], env);
  expect(await dev.next()).toMatchObject({
    installs: [{ host: "codex", plugins: ["kit"], diagnostics: [{ code: "hooks-untrusted" }] }],
    pickUp: [{ host: "codex", how: "start a new session, and approve its hooks" }],
  });
  expect(fs.readFileSync(configFile, "utf8")).not.toContain("trusted");

  // The user approves, which /hooks records like this.
  const { converse } = await import("../../packages/hostpack/src/install/run-program");
  const listed = await converse({ program: sandbox.binary, args: ["app-server"], env, timeoutSeconds: 60 }, [
    { id: 1, method: "initialize", params: { clientInfo: { name: "test", version: "1" } } },
    { method: "initialized" },
    { id: 2, method: "hooks/list", params: { cwds: [dir] } },
  ]);
  const { key, currentHash } = Object(listed).data[0].hooks[0];
  const [hash, contentHash] = currentHash.split("/");
  fs.appendFileSync(
    configFile,
    `\n[hooks.state."${key}"]\ntrusted_hash = "${hash}"\ntrusted_content_hash = "${contentHash}"\n`,
  );
  expect(await text(dir, ["doctor"])).toMatchObject({
    code: 0,
    stdout: expect.stringContaining("kit 1.0.0: up to date\n\nNo problem found."),
  });
  expect(await json(dir, ["install"])).toMatchObject({ findings: [] });

  writeFiles(dir, { "skills/hello/SKILL.md": skill("word-2") });
  await dev.next(({ installs }) => installs.length);
  expect((await sandbox.run({ steps: [step.skill("hello")] })).steps[0].text).toContain("word-2");
  expect(await json(dir, ["doctor"])).toMatchObject({ findings: ["error hooks-untrusted"] });
});

test("Codex takes a plugin while another marketplace's folder is gone, and a renamed one is found by its folder", async () => {
  const { json } = await sandboxed("codex");
  const named = (name: string) => ({ "hostpack.config.ts": config().replace('"kit"', `"${name}"`) });
  const [gone, dir] = [makeProject(named("gone")), makeProject()];
  await json(gone, ["install"]);
  await json(dir, ["install"]);
  writeFiles(dir, named("renamed"));
  expect(await json(dir, ["install"])).toMatchObject({ code: 1, findings: ["error marketplace-taken"] });
  expect((await json(dir, ["uninstall"])).host.commands.at(-1)).toBe("codex plugin marketplace remove kit");

  fs.rmSync(path.join(gone, "dist"), { recursive: true });
  expect(await json(gone, ["doctor"])).toMatchObject({ code: 1, findings: ["error install-broken"] });
  expect(await json(dir, ["install"])).toMatchObject({ code: 0, findings: [], host: { plugins: ["renamed"] } });
});

test("doctor names a server that crashes or hangs, a disabled plugin and a twin; a project's install stays", async () => {
  const { sandbox, json } = await sandboxed("claude");
  const dir = makeProject({
    "hostpack.config.ts": config(`mcpServers: {
      crashes: { command: "node", args: ["\${PLUGIN_ROOT}/crash.cjs"] },
      hangs: { command: "node", args: ["-e", "setInterval(() => {}, 1000)"] },
      absent: { command: "no-such-program" },
      remote: { url: "http://127.0.0.1:9/mcp" },
    }`),
    "public/crash.cjs": 'console.error("No database."); process.exit(3);',
  });
  await json(dir, ["install"]);
  const sick = await json(dir, ["doctor", "--timeout", "15"]);
  expect(sick.code).toBe(1);
  expect(sick.said.split("\n").sort()).toEqual([
    "The server absent of kit could not be started (ENOENT).",
    "The server crashes of kit ended with 3 before it answered: No database.",
    "The server hangs of kit gave no answer in 15 s, and was stopped.",
    "The server remote of kit was not tried: it is remote.",
  ]);

  const twin = makeProject({
    "hostpack.config.ts": `import { defineMarketplace } from "hostpack";
      export default defineMarketplace({ name: "team", owner: "Team", plugins: ["kit"] });`,
    "kit/package.json": '{ "version": "1.0.0" }',
    "kit/hostpack.config.ts": config(),
  });
  expect(await json(twin, ["install"])).toMatchObject({ code: 0, findings: ["warning plugin-twice"] });
  await sandbox.exec(["plugin", "disable", "kit@kit"]);
  expect(await json(dir, ["doctor"])).toMatchObject({ findings: ["error install-broken", "warning plugin-twice"] });

  await sandbox.exec(["plugin", "install", "kit@team", "--scope", "project"]);
  const { host } = await json(twin, ["uninstall"]);
  expect(host.commands).toEqual(["claude plugin uninstall kit@team --keep-data"]);
  expect(host.notes).toContain(`kit stays installed for ${sandbox.project}, and so does its marketplace.`);
});
