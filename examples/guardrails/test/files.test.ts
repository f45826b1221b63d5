import { mkdirSync, symlinkSync } from "node:fs";
import { join } from "node:path";
import { allHosts, testPlugin } from "hostpack/testing";
import { describe, expect, test } from "vitest";
import commands from "../hooks/commands";
import edits from "../hooks/edits";
import reads from "../hooks/reads";

describe.each(allHosts)("as %s", (host) => {
  test("protected files cannot be edited, by any name", async () => {
    const plugin = await testPlugin(host);
    const edit = (path: string) => plugin.fire(edits, { tool: { kind: "edit", path } });
    symlinkSync(".env", join(plugin.projectDir, "dangling.txt"));
    for (const path of ["api/.ENV", "dangling.txt", join(plugin.home, ".ssh/config")])
      expect((await edit(path)).deny, path).toContain("is secret");
    const redirect = { kind: "shell", command: "echo KEY=2 > dangling.txt" } as const;
    expect((await plugin.fire(commands, { tool: redirect })).deny).toContain("is secret");
    expect((await edit(".git/hooks/pre-push")).deny).toContain("is read-only");
    expect((await edit(join(plugin.dataDir, "settings.json"))).deny).toContain("belongs to this plugin");
    for (const path of [".env.example", ".gitignore"]) expect(await edit(path), path).toEqual({});
  });
});

test.each(["claude", "copilot"] as const)("as %s, secrets cannot be read or searched", async (host) => {
  const { fire } = await testPlugin(host, { settings: { secretPaths: ["vault/**/*.json"] } });
  expect((await fire(reads, { tool: { kind: "read", path: "vault/a.json" } })).deny).toContain("is secret");
  const search = { kind: "search", pattern: ".", path: "vault/x/b.json" } as const;
  expect((await fire(reads, { tool: search })).deny).toContain("is secret");
  expect(await fire(reads, { tool: { kind: "read", path: ".git/config" } })).toEqual({});
});

test.each(["claude", "copilot"] as const)("as %s, a search reaches no secret by its path or its glob", async (host) => {
  const plugin = await testPlugin(host, { files: { ".env": "KEY=1", "src/a.ts": "" } });
  mkdirSync(join(plugin.home, ".aws"));
  const search = (where: object) => plugin.fire(reads, { tool: { kind: "search", pattern: ".", ...where } });
  for (const path of [join(plugin.home, ".aws/credentials"), plugin.home])
    expect((await search({ path })).deny, path).toContain("is secret");
  for (const glob of [".env", "**/.env*", "*.{ts,pem}", ".e*", "*"])
    expect((await search({ glob })).deny, glob).toContain("is secret");
  for (const where of [{}, { glob: "**/*.{ts,md}" }, { glob: "!.env" }, { path: "src", glob: "*" }])
    expect(await search(where), JSON.stringify(where)).toEqual({});
});

test("one protected file among several spoils a whole patch", async () => {
  const { fire } = await testPlugin("codex");
  const command = "*** Begin Patch\n*** Add File: a.txt\n+a\n*** Update File: b.txt\n*** Move to: .env\n*** End Patch";
  expect((await fire(edits, { tool: { name: "apply_patch", input: { command } } })).deny).toContain("is secret");
});
