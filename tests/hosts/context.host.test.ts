// Context, settings, scripts and other people's servers, in each host and box.

import path from "node:path";
import { beforeAll, describe, expect, test } from "vitest";
import { createHostSandbox, runInHost, step } from "../../packages/testing/src/index";
import { configForAll, DRIVEN_HOSTS, DRIVEN_HOSTS_AND_BOXES, factsOf, profileOf } from "../support/hosts";
import { buildProject, listFiles, part, writeFiles } from "../support/project";

const SECRET = "s3cret-value";
const SETTINGS = `import { defineSettings } from "hostpack";
export const settings = defineSettings({
  apiKey: { type: "string", description: "Your key.", secret: true, required: true },
  region: { type: "string", description: "Where you are.", required: true },
  limit: { type: "number", description: "The most.", default: 10, min: 1 },
  loud: { type: "boolean", description: "Whether to shout.", default: true },
  tags: { type: "list", description: "Tags.", default: ["a", "b"] },
  note: { type: "string", description: "A note." },
});
export const report = (context) => "«" + JSON.stringify({ ...context, projectDir: context.projectDir, signal: undefined, limit: settings.limit, loud: settings.loud, tags: settings.tags, note: settings.note }) + "»";`;
const IMPORTS = 'import { report, settings } from "../settings"; import fs from "node:fs";';
const OTHER_SERVER = `require("readline").createInterface({ input: process.stdin }).on("line", (line) => {
  const { id, method } = JSON.parse(line);
  const result = {
    initialize: { protocolVersion: "2025-06-18", capabilities: { tools: {} }, serverInfo: { name: "other", version: "1" } },
    "tools/list": { tools: [{ name: "whoami", description: "Says who.", inputSchema: { type: "object" } }] },
    "tools/call": { content: [{ type: "text", text: "other:" + process.env.MODE + ":" + process.env.OTHER_KEY }] },
  }[method];
  if (id !== undefined) console.log(JSON.stringify({ jsonrpc: "2.0", id, ...(result ? { result } : { error: { code: -32601, message: "no" } }) }));
});`;
const SERVERS = `mcpServers: {
  other: { command: "node", args: ["\${PLUGIN_ROOT}/other.cjs"], env: { MODE: "fixed" }, passEnv: ["OTHER_KEY"] },
  remote: { url: "https://example.com/mcp", headers: { "X-Team": "lab" }, bearerTokenEnv: "REMOTE_TOKEN" } }`;
const tool = (run: string) => part("Tool", `description: "Tells.", effect: "read-only", run: ${run}`, IMPORTS);
// A host that loads the plugin as a module has no format for a script.
const RUN_SCRIPTS = DRIVEN_HOSTS.filter((host) => !factsOf(host).adapter.entry);
const FILES = {
  ...configForAll(SERVERS),
  "settings.ts": SETTINGS,
  "public/other.cjs": OTHER_SERVER,
  "hooks/start.ts": part(
    "Hook",
    'event: "SessionStart", run(_, context) { fs.appendFileSync(context.dataDir + "/visits", "x"); return { context: report(context) }; }',
    IMPORTS,
  ),
  "hooks/existing.ts": part(
    "Hook",
    `event: "PreToolUse", tools: ["edit"], hosts: ${JSON.stringify(RUN_SCRIPTS)}, command: 'sh "\${PLUGIN_ROOT}/hooks/refuse.sh"'`,
  ),
  "hooks/refuse.sh": "cat > /dev/null; echo No edits. >&2; exit 2",
  "hooks/watch.ts": part(
    "Hook",
    'event: "PreToolUse", tools: [blocked, { server: "remote", tool: "drop" }], run: ({ tool }) => ({ deny: `Not ${tool.server}/${tool.tool}.` })',
    'import blocked from "../tools/blocked-tool";',
  ),
  "tools/where.ts": tool('(_, context) => report(context) + " visits:" + fs.readFileSync(context.dataDir + "/visits")'),
  "tools/leak.ts": tool('() => { throw new Error("Bad key " + settings.apiKey); }'),
  "tools/needy.ts": tool("() => settings.region"),
  "tools/blocked-tool.ts": tool('() => "ran"'),
};

let dist: string;
beforeAll(async () => {
  ({ dist } = await buildProject(FILES));
});

const reportIn = (text = "") => JSON.parse(/«(.*?)»/.exec(text)?.[1] ?? "null");

describe.each(DRIVEN_HOSTS_AND_BOXES)("$host with the $box box", ({ host, box }) => {
  const { howToSet, withholdsVariables: withheld } = profileOf(host).boxes[box];
  let run: Awaited<ReturnType<typeof runInHost>>;

  beforeAll(async () => {
    run = await runInHost({
      ...{ host, box, dist, timeout: 400_000 },
      settings: { apiKey: SECRET, limit: "3", loud: "false" },
      env: { OTHER_KEY: "passed", REMOTE_TOKEN: "token" },
      stubs: { remote: { tools: { find: () => "found", drop: () => "dropped" } } },
      steps: [
        ...["where", "leak", "needy", "blocked-tool", "whoami", "find", "drop"].map((name) => step.tool(name)),
        step.write("a.txt", "a"),
      ],
    });
  });

  test("a hook and a tool get the same root and data folder, and the project where the host gives it", async () => {
    const [hook, tool] = [reportIn(run.requests[0]?.text), reportIn(run.steps[0]?.output)];
    expect(hook).toMatchObject({ host, projectDir: expect.stringMatching(/project$/) });
    expect(hook.dataDir).not.toContain(hook.pluginRoot);
    expect(hook.dataDir.includes(".hostpack")).toBe(!(await factsOf(host).adapter.install()).dataFolder);
    expect(tool).toMatchObject({ host, pluginRoot: hook.pluginRoot, dataDir: hook.dataDir });
    expect(tool.projectDir).toBe(factsOf(host).projectDirSupport.level === "unsupported" ? undefined : hook.projectDir);
    expect(run.steps[0]?.output).toContain("visits:x");
  });

  test("settings arrive with their types and defaults", () => {
    const set = { limit: 3, loud: false, tags: ["a", "b"] };
    expect(reportIn(run.requests[0]?.text)).toMatchObject(set);
    expect(reportIn(run.steps[0]?.output)).toMatchObject(withheld ? { limit: 10 } : set);
    expect(reportIn(run.steps[0]?.output).note).toBeUndefined();
  });

  test("a secret stays out of errors, and a missing setting says how to set it in this host", () => {
    expect(run.steps[1]?.output).toContain(withheld ? '"apiKey" of kit is not set' : "Bad key [secret]");
    expect(run.received + run.stdout + run.stderr).not.toContain(SECRET);
    // A host may quote the error as JSON.
    expect(run.steps[2]?.output).toMatch(/The setting \\?"region\\?" of kit is not set\. Where you are\./);
    expect(run.steps[2]?.output).toContain(howToSet);
  });

  test("other people's servers answer, with their variables and headers", () => {
    expect(run.steps[4]?.output).toContain(withheld ? "other:fixed:undefined" : "other:fixed:passed");
    expect(run.stubCalls).toMatchObject([
      { headers: { "x-team": "lab", ...(withheld ? {} : { authorization: "Bearer token" }) } },
    ]);
  });

  test("a guard matches the plugin's own tool by reference, and another server's by name", () => {
    expect(run.steps[3]).toMatchObject({ status: "denied", text: expect.stringContaining("Not kit/blocked-tool") });
    expect(run.steps[6]).toMatchObject({ status: "denied", text: expect.stringContaining("Not remote/drop") });
  });

  test("a hook that runs an existing script stops an edit, in the hosts that it names", () => {
    const expected = RUN_SCRIPTS.includes(host) ? ["denied", undefined] : ["ok", "a"];
    expect([run.steps[7]?.status, run.files["a.txt"]]).toEqual(expected);
  });
});

test("in Codex the data folder survives an update, and its settings file reaches a tool", async () => {
  const project = await buildProject({ ...FILES, ...configForAll(), "public/other.cjs": null });
  const sandbox = await createHostSandbox("codex");
  try {
    await sandbox.exec(["plugin", "marketplace", "add", project.dist]);
    await sandbox.exec(["plugin", "add", "kit@kit"]);
    const before = reportIn((await sandbox.run({ steps: [step.tool("where")] })).steps[0]?.output);
    writeFiles(before.dataDir, { "settings.json": '{ "region": "north" }' });
    const manifest = "codex/kit/.codex-plugin/plugin.json";
    writeFiles(project.dist, { [manifest]: JSON.stringify({ ...project.json(manifest), version: "2.0.0" }) });
    await sandbox.exec(["plugin", "add", "kit@kit"]);
    const { steps } = await sandbox.run({ steps: [step.tool("where"), step.tool("needy")] });
    expect(path.basename(reportIn(steps[0]?.output).pluginRoot)).toBe("2.0.0");
    expect([steps[0]?.output, steps[1]?.output]).toEqual([
      expect.stringContaining("visits:xx"),
      expect.stringContaining("north"),
    ]);
    expect(listFiles(before.dataDir)).toEqual(["settings.json", "visits"]);
  } finally {
    await sandbox.dispose();
  }
});
