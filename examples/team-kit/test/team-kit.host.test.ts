import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { buildForTest, createHostSandbox, pluginHosts, runInHost, step } from "hostpack/testing";
import { beforeAll, describe, expect, onTestFinished, test } from "vitest";
import { flagService } from "./flag-service";

const HOUSE_RULE = "A fix comes with a test";
const MIGRATION_RULE = "has run in production";
const files = {
  "server.pem": "top-secret-value\n",
  "db/migrations/001.sql": "create table users ();\n",
  "format.cjs": 'require("fs").appendFileSync(process.argv[2], "// formatted\\n");',
  "test.cjs": 'console.log("2 tests failed"); process.exit(1);',
};

/** How often the text is in one request to the model. */
const timesIn = (request: { messages: { text: string }[] } | undefined, text: string) =>
  JSON.stringify(request?.messages).split(text).length - 1;

let dist: string;
beforeAll(async () => {
  dist = await buildForTest();
});

describe.each(pluginHosts())("team-kit in %s", (host) => {
  test("guards, formats, logs and calls the service, and its rules outlast a compaction", async () => {
    const { requests, settings } = await flagService();
    const sandbox = await createHostSandbox(host);
    onTestFinished(() => sandbox.dispose());
    await sandbox.install({ dist, settings: { ...settings, formatCommand: "node format.cjs" } });
    const run = await sandbox.run({
      files,
      steps: [
        step.write("config.ts", `export const key = "AKIA${"A1".repeat(8)}";\n`, { expect: "denied" }),
        step.shell("git push --force origin main", { expect: "denied" }),
        step.write("app.ts", "export {};\n", { expect: "ok" }),
        step.read("db/migrations/001.sql", { expect: "ok" }),
        step.tool("list-flags", {}, { expect: "ok" }),
        step.tool("delete-flag", { key: "dark-mode" }, { expect: "failed" }),
        step.read("server.pem", { expect: "denied" }),
        step.compact(),
        step.shell("echo audited", { expect: "ok" }),
      ],
    });
    const [secret, push, , migration, list, deletion] = run.steps.map(({ text }) => text);
    expect(secret).toContain("an AWS access key");
    expect(push).toContain("protectedBranches");
    expect(run.files).toEqual({ ...files, "app.ts": "export {};\n// formatted\n" });
    expect(list).toContain("dark-mode");
    expect(deletion).toContain("Nothing was deleted");
    expect(requests).toEqual(["GET /flags"]);
    expect(run.received).not.toContain("top-secret-value");

    expect([timesIn(run.requests[0], HOUSE_RULE), timesIn(run.requests[0], MIGRATION_RULE)]).toEqual([1, 0]);
    expect(migration).toContain(MIGRATION_RULE);
    expect(timesIn(run.requests.at(-1), HOUSE_RULE)).toBe(1);

    const logs = readdirSync(sandbox.home, { recursive: true, encoding: "utf8" }).filter((file) =>
      /audit-.*\.jsonl$/.test(file),
    );
    expect(logs.map((file) => readFileSync(join(sandbox.home, file), "utf8")).join()).toContain("echo audited");
  });

  test("a subagent gets the rules, and its edit closes the gate", async () => {
    const run = await runInHost({
      host,
      dist,
      files,
      settings: { testCommand: "node test.cjs" },
      steps: [
        step.agent({
          prompt: "Add the file.",
          steps: [step.write("by-subagent.ts", "export {};\n", { expect: "ok" })],
        }),
        step.say("All done."),
        step.say("I cannot mend the tests."),
      ],
    });
    expect(timesIn(run.steps[0]?.requests?.[0], HOUSE_RULE)).toBe(1);
    expect(run.steps[1]?.text).toMatch(/edits to by-subagent\.ts.*2 tests failed/s);
  });
});
