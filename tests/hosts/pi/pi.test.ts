import path from "node:path";
import { expect, test } from "vitest";
import { build } from "../../../packages/compiler/src/build";
import { check } from "../../../packages/compiler/src/check/check";
import { inspect } from "../../../packages/compiler/src/inspect/index";
import { transcript } from "../../../packages/hosts/src/pi/fields";
import { readListing } from "../../../packages/hosts/src/pi/listing";
import { testPlugin } from "../../../packages/testing/src/index";
import { buildProject, config, listFiles, makeProject, part, tempFolder, writeFiles } from "../../support/project";

const forPi = (options = "") => ({ "hostpack.config.ts": config(`boxes: [{ name: "pi" }], ${options}`) });
const SKILL = "---\nname: greet\ndescription: Greets. Use when asked to greet.\n---\nHello.\n";
const found = ({ diagnostics }) => diagnostics.map(({ severity, code, file }) => `${severity} ${code} ${file}`);

function folder(files) {
  const dir = tempFolder();
  writeFiles(dir, files);
  return dir;
}

test("a plugin of text alone ships no code", async () => {
  const { dist, json } = await buildProject({ ...forPi(), "skills/greet/SKILL.md": SKILL });
  expect(listFiles(path.join(dist, "pi/kit"))).toEqual([".gitattributes", "package.json", "skills/greet/SKILL.md"]);
  expect(json("pi/kit/package.json").pi).toEqual({ extensions: [], skills: ["./skills"], prompts: [] });
});

test("the build reports what Pi lacks", async () => {
  const dir = makeProject({
    ...forPi('mcpServers: { old: { url: "https://example.com/sse", transport: "sse" } }'),
    "agents/helper.md": "---\ndescription: Helps.\n---\nHelp.\n",
    "skills/auto/skill.ts": part("Skill", 'description: "Use when asked.", invocation: "model", body: "Go."'),
    "hooks/web.ts": part("Hook", 'event: "PreToolUse", tools: ["web"], run() {}'),
  });
  expect(found(await build({ dir })).sort()).toEqual([
    "error support-missing hooks/web.ts",
    "note support-emulated agents/helper.md",
    "warning support-missing hostpack.config.ts",
    "warning support-missing skills/auto/skill.ts",
  ]);
});

test("the simulator gives an edit's changes and the transcript, and a built box reads back whole", async () => {
  const { dir, dist } = await buildProject({
    ...forPi(),
    "tools/ping.ts": part("Tool", 'description: "Pings.", effect: "read-only", run: () => "pong"'),
    "hooks/edits.ts": part(
      "Hook",
      'event: "PreToolUse", tools: ["edit"], run: async ({ tool }, context) => ({ deny: JSON.stringify([tool.changes, await context.transcript()]) })',
    ),
  });
  const said = [
    { role: "user", text: "Fix it." },
    { role: "tool", text: "" },
  ];
  const plugin = await testPlugin("pi", { dir, transcript: said });
  const { deny } = await plugin.fire("edits", { tool: { kind: "edit", path: "a", oldText: "x", content: "y" } });
  const change = { path: path.join(plugin.projectDir, "a"), op: "update", added: "y", removed: "x" };
  expect(JSON.parse(deny)).toEqual([[change], said]);
  await plugin.dispose();

  const box = path.join(dist, "pi/kit");
  expect(found(await check({ dir: box }))).toEqual([]);
  const { parts } = (await inspect({ dir: box })).plugins[0];
  expect(parts.map(({ kind, name }) => `${kind} ${name}`)).toEqual(expect.arrayContaining(["tool ping", "hook edits"]));
});

test("inspect counts each rule once, in the source and in the built box", async () => {
  const { dir, dist } = await buildProject({
    ...forPi(),
    "rules/house/style.md": "---\napply: always\n---\nSTYLE\n",
    "rules/sql.md": '---\npaths: ["*.sql"]\n---\nSQL\n',
    "public/rules/of-a-linter.md": "No rule for the model.\n",
  });
  for (const each of [dir, path.join(dist, "pi/kit")]) {
    const [{ costs, parts }] = (await inspect({ dir: each })).plugins;
    expect(costs[0].standing.items.map(({ kind, text }) => `${kind} ${text}`)).toEqual(["rule STYLE"]);
    expect(costs[0].onDemand.items.map(({ id }) => id)).toEqual(["sql"]);
    const levels = parts.filter(({ kind }) => kind === "rule").map(({ name, hosts }) => `${name} ${hosts.pi.level}`);
    expect(levels).toEqual(["house/style native", "sql emulated"]);
    expect(found(await check({ dir: each })).filter((line) => !line.startsWith("note"))).toEqual([]);
  }
});

test("a transcript leaves out the branches that the user has left", () => {
  const say = (id, parentId, content) => JSON.stringify({ id, parentId, message: { role: "user", content } });
  const dir = folder({ log: [say("a", null, "one"), say("b", "a", "left"), say("c", "a", "two")].join("\n") });
  const entries = transcript({ event: "Stop", raw: { transcript_path: path.join(dir, "log"), leaf_id: "c" } });
  expect(entries.map(({ text }) => text)).toEqual(["one", "two"]);
});

test("check finds what Pi would pass over in a package", async () => {
  const pi = { extensions: ["./gone.ts"], skills: ["./lib/*/skills", "!./lib/old"] };
  const dir = folder({
    "package.json": JSON.stringify({ name: "theirs", pi }),
    "lib/a/skills/greet/SKILL.md": SKILL,
    "lib/a/skills/mute/SKILL.md": "---\nname: mute\n---\nNo description.\n",
  });
  expect(found(await check({ dir }))).toEqual([
    expect.stringMatching(/ skill-dropped lib\/a\/skills\/mute/),
    "error manifest-path-invalid package.json",
  ]);
});

test("a package.json that is not Pi's changes nothing about a folder", async () => {
  const skills = { "skills/greet/SKILL.md": SKILL };
  const plain = found(await check({ dir: folder(skills) }));
  for (const text of ['{ "name": "app" }', "{ broken"]) {
    expect(found(await check({ dir: folder({ ...skills, "package.json": text }) }))).toEqual(plain);
    expect(found(await check({ dir: folder({ "package.json": text }) }))).toEqual([
      expect.stringContaining("not-a-plugin"),
    ]);
  }
});

test("pi list is read with colours, filters and a project's own packages", () => {
  const dir = folder({ "package.json": '\ufeff{ "name": "kit", "version": "1.2.0" }' });
  const listing = `\x1b[1mUser packages:\x1b[22m\r\n  git:example.com/a/b@pi/kit (filtered)\r\n\x1b[2m    ${dir}\x1b[22m\r\n  npm:gone\r\n\r\nProject packages:\r\n  ../kit\r\n    ${dir}\r\n`;
  expect(readListing(listing)).toMatchObject([
    { name: "kit", version: "1.2.0", source: "git:example.com/a/b@pi/kit", folder: dir, scope: undefined, errors: [] },
    { source: "npm:gone", errors: ["Its folder is missing."] },
    { name: "kit", source: dir, scope: "this project" },
  ]);
});
