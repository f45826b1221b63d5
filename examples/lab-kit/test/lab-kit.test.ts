import { pluginHosts, testPlugin } from "hostpack/testing";
import { describe, expect, test } from "vitest";
import guard from "../hooks/guard";
import welcome from "../hooks/welcome";
import stamp from "../tools/stamp";

describe.each(pluginHosts())("as %s", (host) => {
  test("the guard denies forced commands and edits to .env, and nothing else", async () => {
    const { fire } = await testPlugin(host);
    expect(await fire(guard, { tool: { kind: "shell", command: "git push --force" } })).toEqual({
      deny: "No forced commands.",
    });
    expect(await fire(guard, { tool: { kind: "edit", path: ".env" } })).toEqual({ deny: "Leave .env alone." });
    expect(await fire(guard, { tool: { kind: "shell", command: "git push" } })).toEqual({});
    expect(await fire(guard, { tool: { kind: "edit", path: "notes.txt" } })).toEqual({});
  });

  test("a session starts with a pointer to the tool", async () => {
    const { fire } = await testPlugin(host);
    expect((await fire(welcome)).context).toMatch(/^The lab kit is loaded\. For the time, call .*stamp/);
  });

  test("the tool stamps a label", async () => {
    const { call } = await testPlugin(host);
    expect((await call(stamp)).text).toMatch(/^lab ok @ \d{4}-/);
    expect((await call(stamp, { label: "mine" })).text).toMatch(/^mine ok @ /);
  });
});
