import fs from "node:fs";
import path from "node:path";
import { beforeAll, expect, test } from "vitest";
import { build } from "../../packages/compiler/src/build";
import { check } from "../../packages/compiler/src/check/index";
import { inspect } from "../../packages/compiler/src/inspect/index";
import { configForAll } from "../support/hosts";
import {
  buildProject,
  hostpack,
  listFiles,
  makeProject,
  part,
  runProgram,
  tempFolder,
  writeFiles,
} from "../support/project";

const rule = (frontmatter, body = "Text.") => `---\n${frontmatter}\n---\n${body}\n`;
const inCode = (options) =>
  `import { defineRule, md, ref } from "hostpack"; export default defineRule({ ${options} });`;
const said = ({ diagnostics }) => diagnostics.map(({ severity, code, file }) => `${severity} ${code} ${file}`).sort();
const UNBROKEN = `a${"😀".repeat(12_000)}`;

let project: Awaited<ReturnType<typeof buildProject>>;
beforeAll(async () => {
  project = await buildProject({
    "rules/style.md": Buffer.from(`\uFEFF${rule("apply: always", "STYLE")}`.replaceAll("\n", "\r\n"), "utf16le"),
    "rules/db/sql.md": rule('paths: ["db/**/*.sql", "!db/seeds"]', "SQL"),
    "rules/web.md": rule("paths: '*.{css,html}, app/(shop)/[id]/'", "WEB"),
    "rules/lint.ts": inCode('paths: ["Makefile"], hosts: ["codex"], body: md`LINT ${ref.bin("lint")}`'),
    "rules/emoji.ts": inCode('paths: ["*.emoji"]'),
    "rules/emoji.md": UNBROKEN,
    "bin/lint.ts": "console.log(1);",
  });
});

/** The context that each of a box's hooks gives on one event. */
function hooksOf(box, data = tempFolder()) {
  const folder = path.join(project.dist, box, "kit/hooks");
  const env = { CLAUDE_PLUGIN_DATA: data, PLUGIN_DATA: data };
  return async (event, payload) => {
    const input = JSON.stringify({ session_id: "one", cwd: project.dir, ...payload });
    const files = listFiles(folder).filter((file) => file.startsWith(`_rules-${event}`) && file.endsWith(".cjs"));
    const runs = files.map((file) =>
      runProgram(process.execPath, [path.join(folder, file)], { cwd: project.dir, env, input }),
    );
    return (await Promise.all(runs)).flatMap(({ stdout }) =>
      stdout ? JSON.parse(stdout).hookSpecificOutput.additionalContext : [],
    );
  };
}
const shell = (command) => ({ tool_name: "Bash", tool_input: { command } });

test.each([
  ["cat db/1.sql", "SQL"],
  ["psql --file='db/a b/1.sql'&&ls", "SQL"],
  ["cat db/seeds/1.sql x/db/1.sql db/1.sqlx ../db/1.sql", undefined],
  ["cat .hidden/deep/a.html", "WEB"],
  ['cat "app/(shop)/[id]/page.tsx"', "WEB"],
  ["cat app/shop/[id]/page.tsx", undefined],
])("%s brings the rule %s", async (command, mark) => {
  const texts = await hooksOf("codex")("PostToolUse", shell(command));
  expect(texts.map((text) => text.split("\n").at(-1))).toEqual(mark ? [mark] : []);
});

test("of calls that come at once, one brings the rule, with its bin's real path", async () => {
  const fire = hooksOf("codex");
  const texts = await Promise.all([1, 2, 3, 4, 5].map(() => fire("PostToolUse", shell("cat Makefile"))));
  expect(texts.flat()).toEqual([
    expect.stringContaining(`LINT node "${path.join(project.dist, "codex/kit")}/bin/lint"`),
  ]);
  expect(project.read("claude/kit/lib/hostpack/rules-claude.json")).not.toContain("LINT");
});

test("a long rule with no space in it is cut between characters, into parts that the host takes", async () => {
  const parts = await hooksOf("claude")("PostToolUse", shell("cat a.emoji"));
  expect(parts.filter((text) => text.length > 10_000 || !text.isWellFormed())).toEqual([]);
  expect(
    parts
      .sort()
      .map((text) => text.split("\n")[1])
      .join(""),
  ).toBe(UNBROKEN);
});

test("rules arrive when what was sent cannot be stored, and the log says why", async () => {
  const data = tempFolder();
  writeFiles(data, { "state/session/one/_rules.json": "{" });
  const fire = hooksOf("codex", data);
  expect(await fire("SessionStart", { source: "startup" })).toEqual(["STYLE"]);
  expect(await fire("PostToolUse", shell("cat a.css"))).toEqual([expect.stringContaining("WEB")]);
  const log = listFiles(data).find((file) => !file.startsWith("state/"));
  expect(fs.readFileSync(path.join(data, log), "utf8")).toContain("_rules is damaged");
});

test("inspect counts each rule once in each host, in the source and in the built folder, and check finds no fault", async () => {
  for (const dir of [project.dir, project.dist]) {
    const [{ costs, parts }] = (await inspect({ dir })).plugins;
    for (const { host, standing, onDemand } of costs) {
      expect(standing.items.map(({ kind, text }) => `${kind} ${text}`)).toEqual(["rule STYLE"]);
      expect(onDemand.items.map(({ id }) => id).sort()).toEqual([
        "db/sql",
        "emoji",
        ...(host === "codex" ? ["lint"] : []),
        "web",
      ]);
    }
    const levels = parts
      .filter(({ kind }) => kind === "rule")
      .map(({ name, hosts }) => `${name} ${Object.values(hosts).map(({ level }) => level)}`);
    expect(levels).toEqual([
      "db/sql emulated,emulated,emulated",
      "emoji emulated,emulated,emulated",
      "lint absent,emulated,absent",
      "style emulated,emulated,native",
      "web emulated,emulated,emulated",
    ]);
  }
  expect(
    said(await check({ dir: project.dir })).filter((line) => !line.startsWith("note") && /rules|hook/.test(line)),
  ).toEqual([]);
});

test("inspect gives an always-on rule in a subfolder one row", async () => {
  const dir = makeProject({ ...configForAll(), "rules/house/style.md": "---\napply: always\n---\nSTYLE\n" });
  const [{ parts }] = (await inspect({ dir })).plugins;
  expect(parts.filter(({ kind }) => kind === "rule").map(({ name }) => name)).toEqual(["house/style"]);
});

test("a rules folder that a project has for its own ends builds the same files as a folder of another name", async () => {
  const buildWith = async (folder) => {
    const dir = makeProject({
      "hooks/guard.ts": part(
        "Hook",
        'event: "SessionStart", run: () => ({ context: text + word })',
        `import text from "../${folder}/house.md"; import word from "../${folder}/word";`,
      ),
      [`${folder}/house.md`]: "Be kind.\n\npaths: none\n",
      [`${folder}/word.ts`]: 'export default "please";',
      [`${folder}/no-console.js`]: 'import { defineRule } from "eslint-kit"; throw defineRule();',
      [`${folder}/deep/broken.md`]: "---\ntitle: [\n",
      [`${folder}/data.yaml`]: "apply: always",
      "rule/a.txt": "",
      "ruler/a.txt": "",
    });
    fs.symlinkSync("nowhere", path.join(dir, folder, "gone.md"));
    const result = await build({ dir });
    const files = listFiles(result.out).filter((file) => !/lines\.json$|^\.hostpack/.test(file));
    return {
      said: said(result),
      files: files.map((file) => [file, fs.readFileSync(path.join(result.out, file), "utf8")]),
    };
  };
  const [ours, other] = [await buildWith("rules"), await buildWith("policies")];
  expect(ours.files).toEqual(other.files);
  expect(ours.said).toEqual(
    [...other.said, "note file-ignored rules/deep/broken.md", "note file-ignored rules/house.md"].sort(),
  );
});

test("a faulty rule is an error in its own file", async () => {
  const faults = {
    "rules/both.md": [rule("apply: always\npaths: [a]"), "option-invalid"],
    "rules/blank.md": [rule("paths:"), "option-invalid"],
    "rules/never.md": [rule("apply: never"), "option-invalid"],
    "rules/none.md": [rule('paths: ["!a"]'), "option-invalid"],
    "rules/absolute.md": [rule("paths: [/src/a]"), "option-invalid"],
    "rules/open.md": ["---\napply: always\nText.", "frontmatter-invalid"],
    "rules/empty.md": [rule("apply: always", ""), "body-missing"],
    "rules/lost.md.hbs": [rule("apply: always", '{{tool "gone"}}'), "reference-missing"],
  };
  const dir = makeProject(Object.fromEntries(Object.entries(faults).map(([file, [text]]) => [file, text])));
  expect(said(await build({ dir })).filter((line) => line.startsWith("error"))).toEqual(
    Object.entries(faults)
      .map(([file, [, code]]) => `error ${code} ${file}`)
      .sort(),
  );
});

test("hostpack add writes a rule that builds", async () => {
  const dir = makeProject();
  expect((await hostpack(["add", "rule", "style"], { cwd: dir })).code).toBe(0);
  const { out } = await build({ dir });
  expect(fs.readFileSync(path.join(out, "agent-plugins/kit/com.github.copilot/rules/style.mdc"), "utf8")).toMatch(
    /alwaysApply: true\n---\nWrite the instruction/,
  );
});
