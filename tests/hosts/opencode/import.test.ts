import fs from "node:fs";
import path from "node:path";
import { expect, test } from "vitest";
import { importPlugins } from "../../../packages/compiler/src/import/import";
import { skill, writeBox } from "../../check/boxes";
import { buildProject, config, tempFolder } from "../../support/project";

async function imported(files: object) {
  const to = path.join(tempFolder(), "kit");
  const { diagnostics, plugins } = await importPlugins({ from: writeBox(tempFolder(), files), to });
  const said = (code: string) => diagnostics.filter((each) => each.code === code).map(({ message }) => message);
  expect([diagnostics.filter(({ severity }) => severity === "error"), said("import-differs")]).toEqual([[], []]);
  return { ...plugins[0], said, read: (file: string) => fs.readFileSync(path.join(to, file), "utf8") };
}

const CONFIG = `\ufeff{\r
  // The team's own.\r
  "theme": "dark",
  "instructions": ["docs/style.md", "docs/*.txt"],
  "agent": { "plan": { "model": "a/b" }, "judge": { "description": "Judges.", "prompt": "{file:./judge.txt}", "model": "acme/big" } },
  "command": { "status": { "description": "Tells.", "template": "Explain $ARGUMENTS." } },
  "mcp": {
    "notes": { "type": "local", "command": ["notes", "serve"], "environment": { "MODE": "quiet" } },
    "site": { "type": "remote", "url": "https://example.com/mcp", "headers": { "Authorization": "Bearer {env:SITE_TOKEN}" } },
    "old": { "type": "local", "command": ["old"], "enabled": false },
  },
}`;

test("a config folder becomes a project with a box for OpenCode, and what cannot follow is named", async () => {
  const { name, layouts, original, boxes, said, read } = await imported({
    "package.json": { name: "@team/kit", version: "1.2.0", description: "A kit." },
    "opencode.jsonc": CONFIG,
    "judge.txt": "JUDGE-ROLE\n",
    "docs/style.md": "Be brief.\n",
    ".opencode/skill/greet/SKILL.md": skill("greet"),
    ".opencode/skill/greet/notes.txt": "Notes.\n",
    ".opencode/agents/reader.md":
      '---\ndescription: Reads.\nmode: subagent\ntools: { write: false }\npermission: { bash: { "rm *": deny } }\n---\nRead.\n',
    ".opencode/command/git/ship.md": "---\ndescription: Ships.\n---\nShip $1 to $2.\n",
    ".opencode/plugins/notify.ts": "export default {};\n",
  });
  expect([name, layouts]).toEqual(["kit", ["opencode"]]);
  expect(original).toEqual({ skills: 1, agents: 2, commands: 2, servers: 2, rules: 1 });
  expect(boxes.find((box) => box.name === "opencode").parts).toEqual(original);
  expect(boxes.find((box) => box.name === "claude").parts).toMatchObject({ agents: 2, commands: 2, servers: 2 });
  expect(read("hostpack.config.ts")).toMatch(/from "hostpack\/opencode".*opencode\].*SITE_TOKEN/s);
  expect(read("commands/git/ship.md")).toContain("Ship $ARGUMENTS[0] to $ARGUMENTS[1].");
  expect(read("agents/reader.md")).toContain("Read, Grep, Glob, WebFetch, WebSearch, Skill, Task");
  expect(read("agents/judge.md")).toMatch(/opencode:\s+model: acme\/big\n.*JUDGE-ROLE/s);
  expect(read("rules/docs-style.md")).toBe("---\napply: always\n---\nBe brief.\n");
  expect(said("import-left-out")).toEqual(
    expect.arrayContaining([
      expect.stringMatching(/opencode\.jsonc: theme, agent\.plan, mcp\.old/),
      expect.stringContaining("The agent reader no longer has these options: permission"),
      expect.stringContaining("no host will run it: .opencode/plugins/notify.ts"),
    ]),
  );
});

test("a package of code alone is reported, and any other package.json changes nothing", async () => {
  const manifest = { name: "kit", main: "index.js", dependencies: { "@opencode-ai/plugin": "1" } };
  const { said } = await imported({ "package.json": manifest, "index.js": "" });
  expect([said("import-left-out"), said("import-empty").length]).toEqual([[expect.stringContaining("index.js")], 1]);
  const bare = await imported({ "package.json": { name: "app" }, "skills/greet/SKILL.md": skill("greet") });
  expect(bare.layouts).toEqual(["claude"]);
});

test("a box that hostpack built is refused", async () => {
  const { dist } = await buildProject({
    "hostpack.config.ts": config('boxes: [{ name: "opencode" }]'),
    "skills/greet/SKILL.md": skill("greet"),
  });
  await expect(importPlugins({ from: `${dist}/opencode/kit`, to: `${tempFolder()}/kit` })).rejects.toThrow("compiled");
});
