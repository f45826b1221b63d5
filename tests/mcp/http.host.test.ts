import path from "node:path";
import { beforeAll, expect, test } from "vitest";
import { createHostSandbox, runInHost, step } from "../../packages/testing/src";
import { DRIVEN_HOSTS, profileOf } from "../support/hosts";
import { buildProject, config, part, writeFiles } from "../support/project";
import { httpEntry, startHttp } from "./connect";
import { REMOTE, tool } from "./fixture";

let dist: string;
beforeAll(async () => {
  ({ dist } = await buildProject({
    "hostpack.config.ts": config(REMOTE),
    "tools/stamp.ts": tool(
      'input: z.object({ label: z.string() }), run: ({ label }) => label + " stamped by " + process.pid',
    ),
    "skills/hello/skill.ts": part("Skill", 'description: "Greets.", body: md`Call ${ref.tool("stamp")}.`'),
  }));
});

test("Copilot CLI installs the remote folder, reads its skill and calls its tool over HTTP", async () => {
  const server = await startHttp([httpEntry(dist)]);
  const catalogue = { name: "remote", owner: { name: "Test" }, plugins: [{ name: "kit", source: "./kit" }] };
  writeFiles(dist, { "remote/.github/plugin/marketplace.json": JSON.stringify(catalogue) });
  const run = await runInHost({
    host: "copilot",
    dist: path.join(dist, "remote"),
    stubs: { kit: server.url },
    steps: [step.skill("hello"), step.tool("stamp", { label: "lab" })],
  });
  expect(run.steps[0].text).toContain("Call stamp (on the MCP server kit)");
  expect(run.steps[1].text).toContain(`lab stamped by ${server.child.pid}`);
});

// The commands in docs/remote.md.
test.each(DRIVEN_HOSTS)("%s sends the bearer token from the user's environment", async (host) => {
  const server = await startHttp([httpEntry(dist)], { HOSTPACK_TOKEN: "test-token" });
  const sandbox = await createHostSandbox(host, { env: { KIT_TOKEN: "test-token" } });
  try {
    const { add, allow } = profileOf(host).remoteServer(server.url);
    expect(await sandbox.exec(add)).toMatchObject({ exitCode: 0 });
    const run = await sandbox.run({
      steps: [step.tool("stamp", { label: "lab" })],
      args: allow,
    });
    expect(run.steps[0].text).toContain(`lab stamped by ${server.child.pid}`);
  } finally {
    await sandbox.dispose();
  }
});
