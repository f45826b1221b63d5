// Cursor cannot be run, so its box is held to its published schemas and to what its SDK was seen to load.
import fs from "node:fs";
import path from "node:path";
import { beforeAll, describe, expect, test } from "vitest";
import { build } from "../../../packages/compiler/src/build";
import { writeBox } from "../../check/boxes";
import { commit, git, makeRepository, readJson, release, skill } from "../../release/support";
import {
  buildProject,
  config,
  hostpack,
  listFiles,
  makeProject,
  part,
  tempFolder,
  writeFiles,
} from "../../support/project";
import { catalogueSchema, manifestSchema } from "./schemas";

const cursorConfig = (options = "", boxes = "cursor") => ({
  "hostpack.config.ts": `import { cursor } from "hostpack/cursor";\n${config(`boxes: [${boxes}], ${options}`)}`,
});
const TOOL = { "tools/stamp.ts": part("Tool", 'description: "Stamps.", effect: "read-only", run: () => "ok"') };
const codes = ({ diagnostics }, severity = "error") =>
  diagnostics.filter((each) => each.severity === severity).map(({ code, file }) => `${code} ${file}`);

describe("a plugin with every kind of part", () => {
  let built: Awaited<ReturnType<typeof buildProject>>;
  beforeAll(async () => {
    const author = { name: "Lab", email: "lab@example.com", url: "https://example.com" };
    built = await buildProject({
      ...cursorConfig(`displayName: "Kit", mcpServers: { far: { url: "https://example.com/mcp", bearerTokenEnv: "FAR_TOKEN" },
        near: { command: "node", args: ["\${PLUGIN_ROOT}/near.cjs"] } }`),
      "package.json": JSON.stringify({ name: "kit", version: "1.0.0", author, license: "MIT", repository: "acme/kit" }),
      "public/near.cjs": "",
      ...TOOL,
      "bin/greet.ts": 'console.log("Hi");',
      "skills/hello/scripts/list.ts": "",
      "skills/hello/skill.ts": part(
        "Skill",
        'description: "Use to greet.", invocation: "user", body: md`${ref.tool("stamp")}; ${ref.bin("greet")}; ${ref.script("list")}`',
      ),
      "agents/scout.ts": part("Agent", 'description: "Use to look.", tools: ["read", "search"], body: "Look."'),
      "agents/fixer.ts": part(
        "Agent",
        'description: "Use to mend.", tools: ["edit"], cursor: { model: "fast" }, body: "Mend."',
      ),
      "commands/git/ship.md": "---\ndescription: Ships.\n---\nShip it.",
      "rules/style.md": "---\napply: always\n---\nBe brief.",
      "rules/sql.md": '---\npaths: ["**/*.sql"]\n---\nNo stars.',
      "hooks/guard.ts": part("Hook", 'event: "PreToolUse", tools: ["shell", "edit", ref.tool("stamp")], run() {}'),
      "hooks/gate.ts": part("Hook", 'event: "Stop", run: () => ({ keepGoing: "Test." })'),
    });
  });
  const inBox = (file: string) => built.read(`cursor/kit/${file}`);

  test("the manifest and the catalogue fit Cursor's schemas", () => {
    expect(manifestSchema.parse(built.json("cursor/kit/.cursor-plugin/plugin.json"))).toMatchObject({
      author: { name: "Lab", email: "lab@example.com" },
      repository: "https://github.com/acme/kit",
      variables: { required: ["FAR_TOKEN"] },
    });
    expect(catalogueSchema.parse(built.json(".cursor-plugin/marketplace.json")).plugins).toMatchObject([
      { name: "kit", source: "./cursor/kit" },
    ]);
  });

  test("hooks are flat entries, and only a guard fails closed", () => {
    const command = expect.stringContaining("${CURSOR_PLUGIN_ROOT}/hooks/");
    expect(built.json("cursor/kit/hooks/hooks.json")).toEqual({
      version: 1,
      hooks: {
        preToolUse: [{ command, matcher: "^(Shell|Write|Delete|MCP:stamp)$", timeout: 35, failClosed: true }],
        stop: [{ command, timeout: 35, loop_limit: null }],
      },
    });
  });

  test("servers and skills use the one name for the root that it fills in", () => {
    expect(built.json("cursor/kit/mcp.json").mcpServers).toEqual({
      kit: { command: "node", args: ["${CURSOR_PLUGIN_ROOT}/server/index.cjs"] },
      near: { command: "node", args: ["${CURSOR_PLUGIN_ROOT}/near.cjs"] },
      far: { type: "http", url: "https://example.com/mcp", headers: { Authorization: "Bearer ${FAR_TOKEN}" } },
    });
    expect(inBox("skills/hello/SKILL.md")).toContain(
      'disable-model-invocation: true\n---\nstamp (on the MCP server plugin-kit-kit); node "${CURSOR_PLUGIN_ROOT}/bin/greet"; ' +
        'node "${CURSOR_PLUGIN_ROOT}/skills/hello/scripts/list.cjs"',
    );
  });

  test("agents, commands and rules have its frontmatter, and a list of tools that it would drop is reported", () => {
    expect(inBox("agents/scout.md")).toContain("readonly: true");
    expect(inBox("agents/fixer.md")).toMatch(/model: "?fast"?\n---/);
    expect(inBox("commands/git-ship.md")).toMatch(/name: "?git-ship/);
    expect(inBox("rules/style.mdc")).toMatch(/alwaysApply: true\n---\n+Be brief/);
    expect(inBox("rules/sql.mdc")).toMatch(/globs:.*\*\*\/\*\.sql.*alwaysApply: false/s);
    expect(codes(built, "warning")).toEqual(["support-missing agents/fixer.ts"]);
  });

  test("the build says that Cursor was not run", async () => {
    expect(codes(built, "note")).toContain("support-untested hostpack.config.ts");
    const { stdout } = await hostpack(["build", built.dir]);
    expect(stdout).toMatch(/not run in Cursor.*Install in Cursor:\n {2}hostpack install --host cursor/s);
  });

  test("check and inspect read the built marketplace as Cursor would", async () => {
    const run = async (command: string) => JSON.parse((await hostpack([command, built.dist, "--json"])).stdout);
    expect(codes(await run("check"))).toEqual([]);
    const [{ hosts, parts, costs }] = (await run("inspect")).plugins;
    expect(hosts).toEqual(["cursor"]);
    expect([...new Set(parts.map(({ kind }) => kind))]).toEqual(
      expect.arrayContaining(["skill", "agent", "command", "rule", "hook", "tool", "server"]),
    );
    expect(costs[0].standing.items.map(({ id }) => id)).toEqual(["fixer", "scout", "style", "plugin-kit-kit", "stamp"]);
  });
});

test("a hook that would be wrong or silent in Cursor fails the build", async () => {
  const hook = (options: string) => part("Hook", `${options}, run: () => ({ deny: "No." })`);
  const dir = makeProject({
    ...cursorConfig(),
    "hooks/server.ts": hook('event: "PreToolUse", tools: [{ server: "github" }]'),
    "hooks/one-tool.ts": hook('event: "PreToolUse", tools: [{ server: "github", tool: "merge" }]'),
    "hooks/web.ts": hook('event: "PreToolUse", tools: ["web"]'),
    "hooks/permit.ts": hook('event: "PermissionRequest"'),
  });
  expect(codes(await build({ dir })).sort()).toEqual(
    ["permit", "server", "web"].map((name) => `support-missing hooks/${name}.ts`),
  );
});

test("check finds the faults of a Cursor plugin that was written by hand", async () => {
  const dir = writeBox(tempFolder(), {
    ".cursor-plugin/plugin.json": { name: "My Kit", colour: "red", hooks: "./own.json" },
    "own.json": {
      version: 1,
      hooks: { PreToolUse: [{ command: "true" }], preToolUse: [{ command: "node ./gone.js" }] },
    },
    "mcp.json": { mcpServers: { own: { command: "node", args: ["${PLUGIN_ROOT}/s.js"] } } },
  });
  const result = JSON.parse((await hostpack(["check", dir, "--json"])).stdout);
  expect(codes(result).sort()).toEqual([
    "hook-dropped own.json",
    "manifest-invalid .cursor-plugin/plugin.json",
    "script-missing own.json",
    "variable-unfilled mcp.json",
  ]);
  expect(codes(result, "warning")).toContain("manifest-key-ignored .cursor-plugin/plugin.json");
});

test("a release sends Cursor to its own box, and says how to install it", async () => {
  const dir = makeRepository(cursorConfig("", '"claude", cursor'));
  git(dir, "remote", "add", "origin", "https://example.com/team/kit.git");
  commit(dir, {});
  expect((await release({ dir })).plugins[0].hosts[1]).toEqual({
    ...{ host: "cursor", install: [], update: [] },
    byHand: expect.stringMatching(/^Import https:\/\/example.com\/team\/kit.git .* \.\/kit\/releases\/cursor\/kit to /),
  });
  expect(catalogueSchema.parse(readJson(dir, ".cursor-plugin/marketplace.json")).plugins).toMatchObject([
    { source: "./releases/cursor/kit" },
  ]);
});

test("install, doctor and uninstall manage a copy in the home folder, and keep a plugin that was there", async () => {
  const [home, dir] = [
    tempFolder(),
    makeProject({ ...cursorConfig(), ...TOOL, "skills/hello/SKILL.md": skill("One.") }),
  ];
  const env = { HOME: home, USERPROFILE: home, PATH: path.dirname(process.execPath) };
  async function command(...args: string[]) {
    const result = JSON.parse((await hostpack([...args, "--host", "cursor", "--json"], { cwd: dir, env })).stdout);
    const host = result.hosts?.[0] ?? result;
    return { ...host, codes: host.diagnostics.filter(({ severity }) => severity !== "note").map(({ code }) => code) };
  }
  const copy = path.join(home, ".cursor/plugins/local/kit");
  expect(await command("install")).toMatchObject({ codes: ["host-missing"] });

  writeFiles(copy, { "mine.md": "Mine." });
  expect(await command("install")).toMatchObject({ commands: [], codes: ["marketplace-taken"] });
  expect(await command("uninstall")).toMatchObject({ commands: [], codes: [] });
  expect((await command("install", "--replace", "--dry-run")).commands).toHaveLength(2);
  expect(listFiles(copy)).toEqual(["mine.md"]);
  expect(await command("install", "--replace")).toMatchObject({ plugins: ["kit"], codes: [] });
  expect(listFiles(home).filter((file) => file.endsWith("mine.md"))).toEqual([
    expect.stringContaining("hostpack-replaced"),
  ]);

  writeFiles(dir, { "skills/hello/SKILL.md": skill("Two.") });
  expect((await command("doctor")).plugins).toMatchObject([{ status: "stale", servers: [{ tools: 1 }] }]);
  expect(await command("install")).toMatchObject({ plugins: ["kit"], codes: [] });
  expect(await command("doctor")).toMatchObject({ plugins: [{ status: "current" }], codes: [] });
  expect(await command("uninstall")).toMatchObject({ plugins: ["kit"], codes: [] });
  expect(fs.existsSync(copy)).toBe(false);
});
