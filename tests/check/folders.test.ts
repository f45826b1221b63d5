import { existsSync, mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import fc from "fast-check";
import { afterAll, describe, expect, test } from "vitest";
import { check } from "../../packages/compiler/src/check/check";
import { CHECK_CODES } from "../../packages/core/src/codes/check";
import { claude, codex, hooks, MCP_SCHEMA, marketplace, ROOT, skill, standard, writeBox } from "./boxes";
import { BROKEN, LISTED, manySkills } from "./broken";

const scratch = mkdtempSync(join(tmpdir(), "hostpack check-"));
afterAll(() => rmSync(scratch, { recursive: true }));
const folder = (contents) => writeBox(mkdtempSync(join(scratch, "box-")), contents);
const run = (contents, options = {}) => check({ dir: folder(contents), ...options });
async function found(contents, options = {}) {
  const { diagnostics } = await run(contents, options);
  return [
    ...new Set(
      diagnostics.filter(({ severity }) => severity !== "note").map(({ severity, code }) => `${severity} ${code}`),
    ),
  ];
}
const greet = (keys = "", body = undefined) => ({ "skills/greet/SKILL.md": skill("greet", keys, body) });
const hook = (handler, matcher?, event = "PreToolUse") => ({
  "hooks/hooks.json": hooks(event, handler, matcher),
  "a.js": "",
});
const server = (entry) => ({ ".mcp.json": { mcpServers: { stamp: entry } }, "a.js": "" });
const portable = (entry, file = {}) => ({
  "mcp.json": { $schema: MCP_SCHEMA, mcpServers: { stamp: { type: "stdio", ...entry } }, ...file },
  "a.js": "",
});
const copilotHook = (event, handler) => ({
  "com.github.copilot/hooks/hooks.json": { hooks: { [event]: [handler] } },
  "a.js": "",
});

describe("one broken box for each code", () => {
  test("covers every code that a folder can have", () => {
    expect(Object.keys(CHECK_CODES).filter((code) => !(code in BROKEN))).toEqual([
      "budget-exceeded",
      "check-option-invalid",
    ]);
  });

  test.each(Object.entries(BROKEN))("%s", async (code, [severity, contents, level]) => {
    const { ok, diagnostics } = await run(contents, { level });
    const shown = diagnostics.filter((other) => other.severity !== "note" || other.code === code);
    expect(shown).toMatchObject([{ code, severity }]);
    expect(ok).toBe(severity !== "error");
  });
});

test.each([
  ["a full plugin", claude({ ...LISTED, ...greet("argument-hint: [name]\nallowed-tools: Bash(git:*)") })],
  ["an unquoted colon, which Claude Code mends", claude(greet("description: Use when: greeted"))],
  ["a BOM where Claude Code takes one", claude({ "skills/greet/SKILL.md": `\ufeff${skill("greet")}` })],
  ["a description in another language", claude(greet("description: Begrüßt Gäste höflich."))],
  ["a skill that only the user calls", claude(greet("description: Greets.\ndisable-model-invocation: true"))],
  [
    "links in samples and to the web",
    claude(greet("", "`[a](b.md)` [c](https://example.com/d.md)\n```md\n[e](f.md)\n```\nRun scripts/build.sh")),
  ],
  [
    "a log file that a hook writes",
    claude(hook({ command: `node "${ROOT}/a.js" --out "${ROOT}/x.log" > "${ROOT}/y.js"` })),
  ],
  ["a file that is only imagined", claude(greet("", "A `references/schema.md` would be helpful."))],
  ["a fallback between root variables", claude(hook({ command: `node "\${PLUGIN_ROOT:-${ROOT}}/a.js"` }))],
  ["a script of the user's project", claude(hook({ command: "./gradlew check && node scripts/lint.js" }))],
  ["a change of folder", claude(hook({ command: `cd "${ROOT}" && node a.js` }))],
  [
    "installed dependencies",
    claude({ ...server({ command: "node", args: [`${ROOT}/node_modules/x/cli.js`] }), "node_modules/x/cli.js": "" }),
  ],
  ["pinned packages", claude(hook({ command: "npx -y @a/b@1.2.3 -p x; uvx --from c==1.0 c; npx --no eslint" }))],
  [
    "connectors left for the user to fill in",
    claude({ ".mcp.json": { a: { type: "http", url: "" }, b: { type: "http", url: "" } } }),
  ],
  ["a reference that skills share", claude({ ...greet(), "skills/style.md": "# Style" })],
  ["a server on loopback", claude(server({ type: "http", url: "http://localhost:3000/mcp" }))],
  [
    "sample keys and homes",
    claude({ "a.md": "AKIAIOSFODNN7EXAMPLE /Users/you/x https://example.com/home/news/ /home/user/x" }),
  ],
  ["a Codex server with cwd", codex(server({ command: "node", args: ["./a.js"], cwd: "." }))],
  ["a Rust regex", codex(hook({ command: 'node "${PLUGIN_ROOT}/a.js"' }, "(?i)bash"))],
  [
    "a standard box",
    standard({
      ...greet(),
      ...portable({ command: "node", args: ["./a.js"] }),
      ...copilotHook("preToolUse", { exec: "node", args: ["${PLUGIN_ROOT}/a.js"] }),
    }),
  ],
  [
    "one server name in two Claude Code plugins",
    marketplace({
      a: claude(server({ command: "a" }), { name: "a" }),
      b: claude(server({ command: "b" }), { name: "b" }),
    }),
  ],
])("no wolf is cried at %s", async (_, contents) => {
  expect(await found(contents)).toEqual([]);
});

test.each([
  ["error hook-dropped", claude({}, { hooks: hooks("Stop", { command: "true" }) })],
  ["error hook-dropped", claude(hook({ command: "true", if: "Bash(x)" }, undefined, "SessionStart"))],
  ["error file-encoding", claude({ ".mcp.json": "\ufeff{}" })],
  ["error json-invalid", claude({ "monitors/monitors.json": "[{]" })],
  ["error manifest-invalid", { ".claude-plugin/plugin.json": [] }],
  ["error manifest-path-invalid", claude({ "agents/a.md": skill("a") }, { agents: ["./agents"] })],
  ["error agent-tool-unknown", claude({ "agents/a.md": skill("a", "tools: shell") })],
  ["error frontmatter-not-strict", claude(greet('description: "Use when --- asked"'))],
  ["error frontmatter-not-strict", claude({ "skills/greet/SKILL.md": `\n${skill("greet")}` })],
  ["warning frontmatter-not-strict", claude(greet("description: Use when issue #12 comes up"))],
  ["error skill-dropped", claude({ "skills/greet/skill.md": skill("greet") })],
  ["error script-missing", claude(hook({ command: "node", args: [`${ROOT}/A.js`] }))],
  ["error script-missing", claude(hook({ command: `node "${ROOT}/../shared/a.js"` }))],
  [
    "error script-missing",
    claude(greet(`hooks: ${JSON.stringify(hooks("Stop", { command: `sh "${ROOT}/b.sh"` }).hooks)}`)),
  ],
  ["warning script-missing", claude(hook({ command: `node "${ROOT}/b.js" || true` }))],
  [
    "warning matcher-unmatched",
    claude({ ...server({ command: "x" }), ...hook({ command: "true" }, "mcp__stamp__now") }),
  ],
  ["warning matcher-unmatched", claude(hook({ command: "true" }, "Bash(git *)"))],
  [
    "warning tool-missing",
    claude({
      ...server({ command: "node", args: [`${ROOT}/server/main.cjs`] }),
      "server/main.cjs": "",
      "server/tools.json": { tools: [{ name: "now" }] },
      ...greet("", "Call mcp__plugin_kit_stamp__now, then mcp__plugin_kit_stamp__later."),
    }),
  ],
  ["warning link-broken", claude(greet("", `Run \`node ${ROOT}/scripts/x.js\`.`))],
  ["warning secret-shipped", claude({ ".env": "API_TOKEN=k3j4h5k2j3h4" })],
  ["error file-encoding", codex({ "skills/greet/SKILL.md": `\ufeff${skill("greet")}` })],
  ["error skill-dropped", codex({ "skills/greet/SKILL.md": "No frontmatter" })],
  ["error manifest-path-invalid", codex({ "more/a/SKILL.md": skill("a") }, { skills: "more" })],
  ["error hook-dropped", codex(hook({ command: "true", timeout: 1.5 }))],
  ["error hook-dropped", codex(hook({ command: "true" }, undefined, "Notification"))],
  ["error hook-key-ignored", codex(hook({ command: "node", args: ["a.js"] }))],
  ["warning matcher-unmatched", codex(hook({ command: "true" }, "Read|Grep"))],
  ["error variable-unfilled", codex(server({ command: "node", args: [`${ROOT}/a.js`] }))],
  ["error path-relative", codex(server({ command: "node", args: ["./a.js"] }))],
  ["warning variable-unfilled", codex(greet("", "Greet $ARGUMENTS"))],
  ["error symlink", codex({ "shared/SKILL.md": skill("greet"), "skills/greet": { linkTo: "../shared" } })],
  ["error catalogue-mismatch", marketplace({ other: codex() })],
  ["error catalogue-invalid", marketplace({ kit: codex() }, { source: "kit" })],
  ["error manifest-invalid", standard({}, { $schema: "https://agent-plugins.org/schemas/1.1.0/plugin.schema.json" })],
  ["error manifest-invalid", standard({}, { $schema: undefined })],
  ["error manifest-invalid", standard({}, { name: "My_Kit" })],
  ["error server-dropped", standard(portable({ command: "node", timeout: 5 }))],
  ["error server-dropped", standard(portable({ command: "node" }, { $schema: undefined }))],
  ["error server-dropped", standard(portable({ command: "${PLUGIN_ROOT}/a.js" }))],
  ["error server-dropped", standard(portable({ type: "streamable-http", url: "http://example.com" }))],
  ["error server-dropped", standard(portable({ type: "sse", url: "https://example.com" }))],
  ["warning variable-unfilled", standard(portable({ command: "node", env: { KEY: "${KEY}" } }))],
  ["error description-too-long", standard(greet(`description: Use when ${"asked ".repeat(180)}`))],
  ["error frontmatter-not-strict", standard(greet("description: Use when: greeted"))],
  ["error hook-dropped", standard({ "com.openai/hooks.json": hooks("Stop", { command: "true" }) })],
  ["error hook-dropped", standard(copilotHook("preToolUse", { command: "node", args: ["a.js"] }))],
  ["error hook-dropped", standard(copilotHook("preToolUse", { command: "true", matcher: "*" }))],
  ["warning part-misplaced", standard({ "agents/a.md": skill("a") })],
])("case %# gives %s", async (expected, contents) => {
  expect(await found(contents)).toEqual([expected]);
});

test("a finding has its file from the marketplace's root, its line, its box and a fix", async () => {
  const { diagnostics, plugins } = await run(marketplace({ kit: claude(hook({ command: "true", timout: 5 })) }));
  expect(plugins).toEqual([{ name: "kit", hosts: ["claude"] }]);
  expect(diagnostics).toMatchObject([
    { file: "kit/hooks/hooks.json", line: 9, boxes: ["claude"], fix: 'Write "timeout".' },
  ]);
});

test("strict fails on warnings, and only warnings can be ignored", async () => {
  const [, warned] = BROKEN["package-unpinned"];
  expect((await run(warned, { strict: true })).ok).toBe(false);
  expect(await run(warned, { strict: true, ignore: ["package-unpinned"] })).toMatchObject({
    ok: true,
    diagnostics: [],
  });
  expect((await run(BROKEN["script-missing"][1], { ignore: ["script-missing"] })).ok).toBe(false);
  expect(await run(claude(greet()), { ignore: ["package-unpined"] })).toMatchObject({
    ok: false,
    diagnostics: [{ code: "check-option-invalid", fix: 'Write "package-unpinned".' }],
  });
});

test("against compares with other plugins, and reports nothing of theirs", async () => {
  const mine = codex({ ...greet(), ...server({ command: "a" }) });
  const theirs = folder(claude({ ...greet("typo: 1"), ...server({ command: "b" }) }, { name: "rival" }));
  expect(await found(mine, { against: [theirs] })).toEqual(["warning server-name-clash", "warning descriptions-alike"]);
  expect(await found(mine, { against: [folder(mine)] })).toEqual([]);
  expect(await found(mine, { against: [join(scratch, "absent")] })).toEqual(["error check-option-invalid"]);
});

test("an overflow names the skills that give way, alone and beside other plugins", async () => {
  const overflow = async (count, options = {}) =>
    (await run(claude(manySkills(count)), options)).diagnostics.map(
      ({ severity, message }) => `${severity} ${message.split(": ")[1]}`,
    );
  expect(await overflow(3)).toEqual([]);
  expect(await overflow(5)).toEqual(["note s13, s14."]);
  expect(await overflow(48)).toEqual(["warning s56, s57."]);
  expect(await overflow(3, { against: [folder(claude(manySkills(45, "t"), { name: "big" }))] })).toEqual([
    "warning s11, s12.",
  ]);
});

test("a README's words are counted as Claude Code's validator counts them", async () => {
  const readme = (count) =>
    claude({ ...LISTED, "README.md": `# Kit\n\`\`\`\nno words\n\`\`\`\n${"- a\n".repeat(count)}` });
  expect(await found(readme(19), { level: "directory" })).toEqual([]);
  expect(await found(readme(18), { level: "directory" })).toEqual(["error readme-missing"]);
});

test.each([
  ["claude-kit", true],
  ["kit-claude-official", true],
  ["kit-for-claude", false],
])("whether a directory refuses the name %s: %s", async (name, isRefused) => {
  const codes = await found(claude(LISTED, { name }), { level: "directory" });
  expect(codes.includes("error plugin-name-reserved")).toBe(isRefused);
});

test("a marketplace's README and licence count for its plugins", async () => {
  const plugins = marketplace({ kit: claude({ ...LISTED, "README.md": undefined }, { license: undefined }) });
  expect(await found({ ...plugins, "README.md": LISTED["README.md"], LICENSE: "MIT" }, { level: "directory" })).toEqual(
    [],
  );
});

test("a folder with no plugin is an error, and a plugin's code is not run", async () => {
  expect(await found({ "notes.txt": "" })).toEqual(["error not-a-plugin"]);
  const mark = join(scratch, "ran");
  const script = `require("fs").writeFileSync(${JSON.stringify(mark)}, "")`;
  const result = await run(claude({ ...server({ command: "node", args: [`${ROOT}/a.js`] }), "a.js": script }));
  expect([result.plugins.length, existsSync(mark)]).toEqual([1, false]);
});

test("huge lines are got through", async () => {
  const contents = claude({
    ...LISTED,
    "README.md": "-".repeat(200_000),
    ...greet("", `\`\`\`${"a".repeat(200_000)}\``),
    ...hook({ command: "a".repeat(5_000_000) }),
  });
  expect(await found(contents, { level: "directory" })).toEqual(["error readme-missing", "warning directory-limit"]);
});

test("JSON of any shape gives findings, never a crash", async () => {
  const key = fc.constantFrom(
    ...`name source plugins hooks PreToolUse preToolUse matcher type command args cwd env url mcpServers skills commands agents
    lspServers monitors experimental userConfig extensions com.openai icon $schema content constructor __proto__`.split(
      /\s+/,
    ),
  );
  const leaf = fc.constantFrom(
    null,
    true,
    1.5,
    "",
    ".",
    "./",
    "..",
    "./a",
    "stdio",
    "command",
    "mcp_tool",
    "http://",
    "(",
    ROOT,
    "\0",
  );
  const { value } = fc.letrec((tie) => ({
    value: fc.oneof(
      { maxDepth: 5 },
      leaf,
      fc.array(tie("value"), { maxLength: 2 }),
      fc.dictionary(key, tie("value"), { maxKeys: 5 }),
    ),
  }));
  const property = fc.asyncProperty(value, fc.dictionary(key, value), async (any, object) => {
    const handlers = JSON.stringify({ hooks: { PreToolUse: [object, { matcher: any, hooks: [object, any] }] } });
    const [loose, servers] = [JSON.stringify(any), { $schema: MCP_SCHEMA, mcpServers: { a: object, b: any } }];
    const parts = {
      ...{
        "hooks/hooks.json": handlers,
        "com.github.copilot/hooks/hooks.json": handlers,
        ".mcp.json": servers,
        "mcp.json": servers,
      },
      ...{
        ".lsp.json": loose,
        "monitors/monitors.json": loose,
        "skills/a/SKILL.md": `---\n${JSON.stringify(object)}\n---\n`,
      },
    };
    const plugins = { a: claude(parts, object), b: codex(parts, object), c: standard(parts, object) };
    const { diagnostics } = await run(
      {
        ...marketplace(plugins, { ...object, source: "./a" }),
        "marketplace.json": loose,
        ".agents/plugins/marketplace.json": { plugins: [object, { source: "./b" }, { source: "./c" }] },
      },
      { level: "directory" },
    );
    expect(diagnostics.every(({ message, fix }) => message && fix)).toBe(true);
  });
  await fc.assert(property, { seed: 6, numRuns: 120 });
});
