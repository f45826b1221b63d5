import { spawn } from "node:child_process";
import fs from "node:fs";
import path from "node:path";
import readline from "node:readline";
import { expect, onTestFinished, test } from "vitest";
import { APPROVAL_NOTICE } from "../../../packages/hosts/src/codex/approval-notice";
import { createHostSandbox, type HostSandbox, step } from "../../../packages/testing/src";
import { GUARDED } from "../../launch/machines";
import { buildProject, writeFiles } from "../../support/project";

/** Records in the sandbox's home what `/hooks` would, in place of any earlier approval. */
async function approve({ binary, env, home, project }: HostSandbox) {
  const server = spawn(binary, ["app-server"], { env, cwd: project });
  const messages = [
    { id: 1, method: "initialize", params: { clientInfo: { name: "test", version: "1" } } },
    { method: "initialized" },
    { id: 2, method: "hooks/list", params: { cwds: [project] } },
  ];
  for (const message of messages) server.stdin.write(`${JSON.stringify(message)}\n`);
  for await (const line of readline.createInterface(server.stdout)) {
    const { id, result } = JSON.parse(line);
    if (id !== 2) continue;
    const tables = result.data[0].hooks.map(({ key, currentHash }) => {
      const [entry, content] = currentHash.split("/");
      return `\n[hooks.state."${key}"]\ntrusted_hash = "${entry}"\ntrusted_content_hash = "${content}"\n`;
    });
    const file = path.join(home, ".codex/config.toml");
    fs.writeFileSync(file, fs.readFileSync(file, "utf8").split("\n[hooks.state")[0] + tables.join(""));
    server.kill();
  }
}

test("Codex skips a guard until it is approved, and after an update blocks until it is approved again", async () => {
  const sandbox = await createHostSandbox("codex");
  onTestFinished(() => sandbox.dispose());
  const { source, marketplace } = await sandbox.install({ dist: (await buildProject(GUARDED)).dist });
  const run = () => sandbox.run({ steps: [step.shell("echo fine"), step.shell("echo forbidden")], trustHooks: false });
  const statuses = ({ steps }) => steps.map(({ status }) => status);

  expect(statuses(await run())).toEqual(["ok", "ok"]);
  await approve(sandbox);
  expect(statuses(await run())).toEqual(["ok", "denied"]);

  writeFiles(source, { "codex/kit/CHANGELOG.md": "An update." });
  expect(await sandbox.exec(["plugin", "add", `kit@${marketplace}`])).toMatchObject({ exitCode: 0 });
  const blocked = await run();
  expect(statuses(blocked)).toEqual(["denied", "denied"]);
  expect(blocked.steps[0]?.text).toContain("PreToolUse hook failed");
  expect(blocked.requests[0]?.text).toContain(`kit:${APPROVAL_NOTICE}`);
  expect(blocked.offered.skills.filter(({ name }) => name.startsWith("kit:"))).toEqual([]);

  await approve(sandbox);
  expect(statuses(await run())).toEqual(["ok", "denied"]);
});
