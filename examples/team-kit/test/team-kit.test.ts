import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { pluginHosts, testPlugin } from "hostpack/testing";
import { describe, expect, test } from "vitest";
import audit from "../hooks/audit";
import format from "../hooks/format";
import noteEdits from "../hooks/note-edits";
import scanSecrets from "../hooks/scan-secrets";
import testGate from "../hooks/test-gate";
import { flagService } from "./flag-service";

const KEY = `AKIA${"A1".repeat(8)}`;
const edit = (path: string, content = "", oldText?: string) =>
  ({ tool: { kind: "edit", path, content, oldText } }) as const;

describe.each(pluginHosts())("as %s", (host) => {
  test("the scanner denies a secret that an edit adds, and not one that it keeps or removes", async () => {
    const { fire } = await testPlugin(host, { files: { "old.ts": `var key = ${KEY}` } });
    expect((await fire(scanSecrets, edit("a.ts", `const key = "${KEY}";`))).deny).toContain("an AWS access key");
    expect((await fire(scanSecrets, edit("a.ts", KEY, "TODO"))).deny).not.toContain(KEY);
    expect(await fire(scanSecrets, edit("old.ts", `let key = ${KEY}`, `var key = ${KEY}`))).toEqual({});
    expect(await fire(scanSecrets, edit("old.ts", "process.env.KEY", KEY))).toEqual({});
  });

  test("the formatter gets a file's name as it is, and its failure reaches the model", async () => {
    const name = "a $(echo b) 'c'.ts";
    const { fire } = await testPlugin(host, {
      settings: { formatCommand: "node format.cjs" },
      files: { "format.cjs": 'console.log("Cannot parse", process.argv[2]); process.exit(1);' },
    });
    expect((await fire(format, edit(name))).context).toMatch(/Cannot parse .*a \$\(echo b\) 'c'\.ts$/);
  });

  test("the gate runs the tests only after an edit, and sends the agent back once", async () => {
    const plugin = await testPlugin(host, {
      settings: { testCommand: "node test.cjs" },
      files: { "test.cjs": 'console.log("2 tests failed"); process.exit(1);' },
    });
    expect(await plugin.fire(testGate)).toEqual({});
    await plugin.fire(noteEdits, edit("a.ts"));
    expect((await plugin.fire(testGate)).keepGoing).toMatch(/edits to a\.ts.*2 tests failed/s);
    expect(await plugin.fire(testGate, { continued: true })).toEqual({});
    plugin.writeFiles({ "test.cjs": "" });
    expect(await plugin.fire(testGate)).toEqual({});
    expect(await plugin.readState("untested")).toEqual([]);
  });

  test("the audit log gets each command", async () => {
    const plugin = await testPlugin(host);
    await plugin.fire(audit, { tool: { kind: "shell", command: "make" } });
    await plugin.waitForBackground();
    const [log = ""] = readdirSync(plugin.dataDir).filter((name) => name.startsWith("audit-"));
    expect(JSON.parse(readFileSync(join(plugin.dataDir, log), "utf8"))).toMatchObject({ command: "make" });
  });

  test("the tools follow the OpenAPI file, and delete only after a yes", async () => {
    const { requests, settings } = await flagService();
    const { call } = await testPlugin(host, { settings });
    expect((await call("list-flags", { owner: "a&b" })).text).toBe('{"dark-mode":true}');
    await call("set-flag", { key: "dark-mode", body: { on: false } });
    await expect(call("delete-flag", { key: "../users" })).rejects.toThrow("key");
    await expect(call("delete-flag", { key: "dark-mode" })).rejects.toThrow("nobody could be asked");
    await expect(call("delete-flag", { key: "dark-mode" }, { answers: ["no"] })).rejects.toThrow("Nothing was deleted");
    expect(requests).toEqual(["GET /flags?owner=a%26b", 'PUT /flags/dark-mode {"on":false}']);
  });
});

test("a yes lets the deletion through", async () => {
  const { requests, settings } = await flagService();
  const { call } = await testPlugin(pluginHosts()[0] as never, { settings });
  const { questions } = await call("delete-flag", { key: "dark-mode" }, { answers: ["yes"] });
  expect(questions).toEqual([expect.stringContaining("/flags/dark-mode")]);
  expect(requests).toEqual(["DELETE /flags/dark-mode"]);
});
