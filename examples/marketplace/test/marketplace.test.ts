import { allHosts, testPlugin } from "hostpack/testing";
import { expect, test } from "vitest";

test.each(allHosts)("in %s the guard takes the namer's names, and no others", async (host) => {
  const namer = await testPlugin(host, { plugin: "branch-namer" });
  const guard = await testPlugin(host, { plugin: "branch-guard" });
  const create = (name: string) => guard.fire("names", { tool: { kind: "shell", command: `git switch -c ${name}` } });

  const { text } = await namer.call("name-branch", { kind: "fix", title: "Login fails on Safari!" });
  expect(text).toBe("fix/login-fails-on-safari");
  expect(await create(text)).toEqual({});
  expect((await create("My_Stuff")).deny).toContain("My_Stuff breaks the rule.");
});
