// `use`: the parts of another source tree.
import { execFileSync } from "node:child_process";
import fs from "node:fs";
import path from "node:path";
import { beforeAll, describe, expect, test } from "vitest";
import { build } from "../../packages/compiler/src/build";
import { testPlugin } from "../../packages/hostpack/dist/testing.js";
import {
  buildProject,
  config,
  type Files,
  listFiles,
  makeProject,
  part,
  tempFolder,
  writeFiles,
} from "../support/project";

const under = (folder: string, files: Files): Files =>
  Object.fromEntries(Object.entries(files).map(([file, text]) => [`${folder}/${file}`, text]));
const using = (use: string) => ({ "hostpack.config.ts": config(`use: [${use}]`) });
const skill = (text = "Text.") => `---\ndescription: A skill.\n---\n${text}\n`;

const LIBRARY: Files = {
  "package.json": JSON.stringify({ name: "@acme/guards", version: "2.0.0", license: "MIT", exports: {} }),
  LICENSE: "Acme's licence",
  "hostpack.config.ts": config(),
  "settings.ts": `import { defineSettings } from "hostpack";
    export const settings = defineSettings({ word: { type: "string", description: "What to deny.", default: "force" } });`,
  "hooks/guard.ts": part(
    "Hook",
    `event: "PreToolUse", tools: ["shell"], run({ tool }) {
      if (tool.command === "crash") throw new Error("Crashed");
      if (tool.command.includes(settings.word)) return { deny: md\`Use \${push}.\` }; }`,
    'import { settings } from "../settings"; import push from "../tools/push";',
  ),
  "hooks/start.js": part("Hook", 'event: "SessionStart", run: () => ({ context: md`See ${ref.skill("review")}.` })'),
  "hooks/audit.ts": 'throw new Error("An excepted file was run.");',
  "hooks/script.ts": part("Hook", 'event: "Stop", hosts: ["claude"], command: "sh ${PLUGIN_ROOT}/scripts/stop.sh"'),
  "scripts/stop.sh": "exit 0\n",
  "tools/push.ts": part("Tool", 'description: "d", effect: "write", run: () => "TOOL-CODE"'),
  "tools/more.ts": `import { defineTool } from "hostpack";
    const tool = () => defineTool({ description: "d", effect: "write", run: () => "" });
    export default { kept: tool(), dropped: tool() };`,
  "skills/review/SKILL.md.hbs": skill("{{> footer}}"),
  "skills/review/notes.txt": "Notes",
  "partials/footer.hbs": "From the library.",
  "agents/team/critic.md": skill(),
  "public/words.txt": "force",
};
const ACME = '{ from: "@acme/guards", except: ["hooks/audit", "tools/dropped"] }';
const PLUGIN: Files = {
  ...using(ACME),
  ".gitignore": "node_modules\n",
  "partials/footer.hbs": "From the plugin.",
};

describe("a library from npm", () => {
  let built: Awaited<ReturnType<typeof buildProject>>;
  let plugin: Awaited<ReturnType<typeof testPlugin>>;
  beforeAll(async () => {
    built = await buildProject({ ...PLUGIN, ...under("node_modules/@acme/guards", LIBRARY) });
    plugin = await testPlugin("claude", { dir: built.dir, settings: { word: "hard" } });
  });
  const read = (file: string) => built.read(`claude/kit/${file}`);

  test("gives its parts and their files, less the exceptions", () => {
    expect(read("skills/review/SKILL.md")).toContain("From the library.");
    expect([read("skills/review/notes.txt"), read("words.txt"), read("scripts/stop.sh")]).toEqual([
      "Notes",
      "force",
      "exit 0\n",
    ]);
    expect(read("agents/team/critic.md")).toContain("Text.");
    expect(
      JSON.parse(read("server/tools.json"))
        .tools.map(({ name }) => name)
        .sort(),
    ).toEqual(["kept", "push"]);
    expect(read("THIRD_PARTY_NOTICES.md")).toMatch(/@acme\/guards 2.0.0[\s\S]*Acme's licence/);
  });

  test("brings its settings and references, and no tool's code into a hook", async () => {
    const fire = (command) => plugin.fire("guard", { tool: { kind: "shell", command } }, { allowFailure: true });
    expect((await fire("git reset --hard")).deny).toContain("mcp__plugin_kit_kit__push");
    expect((await fire("git push --force")).deny).toBeUndefined();
    expect((await fire("crash")).deny).toContain("@acme/guards/hooks/guard.ts:3");
    expect((await plugin.fire("start")).context).toContain("kit:review");
    expect(read("hooks/guard.cjs")).not.toContain("TOOL-CODE");
  });

  test("gives the same bytes where pnpm puts it, and git's ignoring it is no fault", async () => {
    const store = "node_modules/.pnpm/@acme+guards@2.0.0/node_modules/@acme/guards";
    const dir = makeProject({ ...PLUGIN, ...under(store, LIBRARY) });
    fs.mkdirSync(path.join(dir, "node_modules/@acme"));
    fs.symlinkSync(path.join(dir, store), path.join(dir, "node_modules/@acme/guards"), "junction");
    execFileSync("git", ["init", "-q"], { cwd: dir });
    const { out, diagnostics } = await build({ dir });
    const contents = (folder) =>
      listFiles(folder).map((file) => [file, fs.readFileSync(path.join(folder, file), "utf8")]);
    expect(contents(out)).toEqual(contents(built.dist));
    expect(diagnostics.map(({ code }) => code)).toEqual(built.diagnostics.map(({ code }) => code));
  });
});

/** Builds the plugin in `kit/`, among these other folders. */
async function buildBeside(use: string, others: Files, own: Files = {}) {
  const root = tempFolder();
  writeFiles(root, others);
  return build({ dir: makeProject({ ...using(use), ...own }, path.join(root, "kit")) });
}

test("libraries use libraries: one that arrives twice counts once, and an exception reaches down", async () => {
  const result = await buildBeside(
    '{ from: "../a", except: ["skills/spare"] }, { from: "../b", except: ["skills/spare", "skills/base"] }',
    {
      ...under("a", { ...using('"../base"'), "skills/a/SKILL.md": skill() }),
      ...under("b", { ...using('"../base"'), "skills/b/SKILL.md": skill() }),
      ...under("base", {
        "skills/base/SKILL.md": skill(),
        "skills/both/SKILL.md": skill(),
        "skills/spare/SKILL.md": skill(),
      }),
    },
  );
  expect(result.diagnostics).toEqual([]);
  expect(fs.readdirSync(path.join(result.out, "claude/kit/skills")).sort()).toEqual(["a", "b", "base", "both"]);
});

test("a library's hook is judged by what its code returns", async () => {
  const asking = part("Hook", 'event: "PostToolUse", run: () => ({ context: "" }), results: ["deny"]');
  const { diagnostics } = await buildBeside('"../a"', { "a/hooks/x.ts": asking });
  expect(diagnostics).toMatchObject([{ code: "option-invalid", file: "../a/hooks/x.ts", line: 2 }]);
  const guess = { "hooks/x.ts": part("Hook", 'event: "PreToolUse", run: () => ({ ask: "Sure?" })') };
  const found = async (files) => (await build({ dir: makeProject(files) })).diagnostics.map(({ message }) => message);
  const own = await found(guess);
  expect(own.join()).toContain("ask");
  expect(await found({ ...using('"lib"'), ...under("node_modules/lib", guess) })).toEqual(own);
});

const ONE = { "a/skills/one/SKILL.md": skill() };
test.each([
  ["a package that is not installed", '"@acme/none"', {}, "library-invalid", /was not found/],
  ["a folder with no parts", '"../a"', { "a/index.js": "" }, "library-invalid", /has no parts/],
  ["the plugin itself", '"."', {}, "library-invalid", /by itself/],
  [
    "a circle",
    '"../a"',
    { ...under("a", using('"../b"')), ...under("b", using('"../a"')) },
    "library-invalid",
    /by itself/,
  ],
  [
    "a misspelt exception",
    '{ from: "../a", except: ["skills/onee"] }',
    ONE,
    "library-invalid",
    /skills\/onee.*Did you mean "skills\/one"/,
  ],
  ["a misspelt key", '{ from: "../a", exclude: [] }', ONE, "option-unknown", /exclude/],
  [
    "two parts with one name",
    '"../a", "../b"',
    { ...ONE, "b/skills/one/SKILL.md": skill() },
    "name-duplicate",
    /a\/skills.* and .*b\/skills/,
  ],
  [
    "servers, which it leaves",
    '"../a"',
    { "a/hostpack.config.ts": config('mcpServers: { x: { command: "x" } }') },
    "library-left-out",
    /mcpServers/,
  ],
])("use reports %s", async (_what, use, others, code, text) => {
  const { diagnostics } = await buildBeside(use, others);
  expect(diagnostics.map((each) => [each.code, `${each.message} ${each.fix}`])).toEqual([
    [code, expect.stringMatching(text)],
  ]);
});

test("a library's link to a file outside it is refused", async () => {
  const root = tempFolder();
  writeFiles(root, { ...ONE, "private.txt": "Private" });
  fs.symlinkSync(path.join(root, "private.txt"), path.join(root, "a/skills/one/notes.txt"));
  const { ok, diagnostics } = await build({ dir: makeProject(using('"../a"'), path.join(root, "kit")) });
  expect([ok, diagnostics[0]?.code]).toEqual([false, "link-invalid"]);
});
