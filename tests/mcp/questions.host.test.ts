import { beforeAll, expect, test } from "vitest";
import { createHostSandbox, runInHost, step } from "../../packages/testing/src";
import { profileOf } from "../support/hosts";
import { buildProject } from "../support/project";
import { ASKING } from "./asking-fixture";
import { httpEntry, startHttp } from "./connect";

/** What each host answers when it runs with no person at it. */
const UNATTENDED = { claude: "unavailable", codex: "no", copilot: "no" };
const READ = {
  claude: (uri: string) => step.raw("ReadMcpResourceTool", { server: "plugin:kit:kit", uri }),
  codex: (uri: string) => step.raw("read_mcp_resource", { server: "kit", uri }),
};
const ACCEPT = { hookSpecificOutput: { hookEventName: "Elicitation", action: "accept", content: { confirm: true } } };
const hooks = { Elicitation: [{ hooks: [{ type: "command", command: `echo '${JSON.stringify(ACCEPT)}'` }] }] };

let dist: string;
beforeAll(async () => {
  ({ dist } = await buildProject(ASKING));
});

test.each(Object.keys(UNATTENDED))("%s is asked, gives no consent by itself, and runs the tool once", async (host) => {
  const reads = READ[host] ? ["kit://pages/one", "kit://trail"].map(READ[host]) : [];
  const { steps } = await runInHost({ host, dist, steps: [step.tool("wipe", { what: "logs" }), ...reads] });
  expect(steps[0].text).toContain(`answer: ${UNATTENDED[host]}`);
  if (!reads.length) return;
  expect(steps[1].text).toContain("page one");
  expect(steps[2].text).toMatch(/"logs began,logs \w+,logs ended\\?"/);
});

test.each(Object.keys(UNATTENDED))("%s is asked over HTTP", async (host) => {
  const server = await startHttp([httpEntry(dist)], { HOSTPACK_TOKEN: "test-token" });
  const sandbox = await createHostSandbox(host, { env: { KIT_TOKEN: "test-token" } });
  try {
    const { add, allow } = profileOf(host).remoteServer(server.url);
    expect(await sandbox.exec(add)).toMatchObject({ exitCode: 0 });
    // "unavailable" would not show that the question arrived.
    const [config, answer] = host === "claude" ? [{ hooks }, "yes"] : [undefined, UNATTENDED[host]];
    const { steps } = await sandbox.run({ steps: [step.tool("wipe", { what: "logs" })], args: allow, config });
    expect(steps[0].text).toContain(`answer: ${answer}`);
  } finally {
    await sandbox.dispose();
  }
});

test("in Claude Code, the user's own Elicitation hook can say yes", async () => {
  const steps = [step.tool("wipe", { what: "logs" })];
  expect((await runInHost({ host: "claude", dist, config: { hooks }, steps })).steps[0].text).toContain("answer: yes");
});
