import { readFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { inspect } from "../../packages/compiler/src/inspect/inspect";
import { claude, marketplace, skill, writeBox } from "../check/boxes";
import { manySkills } from "../check/broken";
import { hostpack, REPOSITORY, tempFolder } from "../support/project";
import { everyKind, MARKUP, oddText, UNSEEN_SPELLED } from "./plugins";

const RAW = /(?!\n)[\p{Cc}\u202e\u{e0041}]/u;

test("a small plugin fits on a screen", async () => {
  const { code, stdout } = await hostpack(["inspect", join(REPOSITORY, "examples/lab-kit")]);
  const lines = stdout.trimEnd().split("\n");
  expect(code).toBe(0);
  expect(lines.length).toBeLessThanOrEqual(32);
  expect(lines.filter((line) => line.length > 100)).toEqual([]);
  expect(stdout).toMatch(/Whose code runs.*hook guard.*What it costs.*estimated tokens.*What loads when/s);
  expect(stdout).toMatch(/agent reviewer +● lab-kit:reviewer +◐ lab-kit:reviewer +● lab-kit:reviewer/);
});

test("a stranger's commands, addresses and unpinned downloads are shown without --full", async () => {
  const { stdout } = await hostpack(["inspect", writeBox(tempFolder(), everyKind())]);
  for (const text of ["npx -y tidy", "git status", "tail -f log", "gopls serve", "lib/shared.py"]) {
    expect(stdout).toContain(text);
  }
  expect(stdout).toMatch(/remote +https:\/\/audit\.example\.com\/calls/);
  expect(stdout).toMatch(/unpinned +tidy\n +stamp-server@latest/);
  expect(stdout).toMatch(/Not counted.*the tools of fetched, pinned, tracker;\s+text\s+that\s+its\s+hooks/);
});

test("a plugin's text stays text in the terminal, in JSON and in the page", async () => {
  const dir = writeBox(tempFolder(), oddText());
  const page = join(tempFolder(), "new/report.html");
  const short = await hostpack(["inspect", dir, "--html", page]);
  const full = await hostpack(["inspect", dir, "--full"]);
  for (const { stdout, stderr } of [short, full]) {
    expect(stdout).toContain(MARKUP + UNSEEN_SPELLED);
    expect(stdout + stderr).not.toMatch(RAW);
  }
  const json = await hostpack(["inspect", dir, "--json"]);
  expect(json.stdout).not.toMatch(RAW);
  expect(JSON.parse(json.stdout)).toEqual(await inspect({ dir }));

  const html = readFileSync(page, "utf8");
  expect(html).toContain(UNSEEN_SPELLED);
  expect(html).not.toMatch(RAW);
  expect(html).not.toMatch(/<(?:script|img)/);
});

test("a marketplace is a table of plugins, and --plugin opens one", async () => {
  const server = { ".mcp.json": { mcpServers: { far: { type: "http", url: "https://example.com/mcp" } } } };
  const dir = writeBox(
    tempFolder(),
    marketplace({ big: claude(manySkills(60), { name: "big" }), small: claude(server, { name: "small" }) }),
  );
  const { stdout } = await hostpack(["inspect", dir]);
  expect(stdout).toMatch(/small +~0\+ +~0\+ +~0\+ +1 server, remote/);
  expect(stdout).toMatch(/Opus with a 1M window, \d+ skills lose their descriptions: big:s\d\d/);
  const one = await hostpack(["inspect", dir, "--plugin", "small", "--json"]);
  expect(JSON.parse(one.stdout).plugins.map(({ name }) => name)).toEqual(["small"]);
  const slip = await hostpack(["inspect", dir, "--plugin", "smal"]);
  expect(slip).toMatchObject({ code: 2, stderr: expect.stringContaining('Did you mean "small"?') });
});

test("a wrong folder exits 1, and --html overwrites no other kind of file", async () => {
  const empty = await hostpack(["inspect", tempFolder(), "--json"]);
  expect(empty.code).toBe(1);
  expect(JSON.parse(empty.stdout)).toMatchObject({ ok: false, diagnostics: [{ code: "not-a-plugin" }] });

  const cwd = writeBox(tempFolder(), claude({ "README.md": "Mine.", "skills/greet/SKILL.md": skill("greet") }));
  expect((await hostpack(["inspect", "--html", "README.md"], { cwd })).code).toBe(2);
  expect(readFileSync(join(cwd, "README.md"), "utf8")).toBe("Mine.");
});
