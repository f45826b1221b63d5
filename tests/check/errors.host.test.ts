import { existsSync, mkdirSync, mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { afterAll, expect, test } from "vitest";
import { check } from "../../packages/compiler/src/check/check";
import { createHostSandbox, step } from "../../packages/testing/src/index";
import { claude, codex, hooks, MCP_SCHEMA, marketplace, ROOT, skill, standard, writeBox } from "./boxes";

const scratch = mkdtempSync(join(tmpdir(), "hostpack-errors-"));
afterAll(() => rmSync(scratch, { recursive: true }));

/** Leaves a mark, and as a server offers one tool. */
const program = (mark) => `#!/usr/bin/env node
require("fs").writeFileSync(${JSON.stringify(mark)}, "");
require("readline").createInterface({ input: process.stdin }).on("line", (line) => {
  const { id, method, params } = JSON.parse(line);
  const result = {
    initialize: { protocolVersion: params?.protocolVersion, capabilities: { tools: {} }, serverInfo: { name: "s", version: "1" } },
    "tools/list": { tools: [{ name: "now", inputSchema: { type: "object" } }] },
  }[method];
  if (method && id !== undefined) console.log(JSON.stringify({ jsonrpc: "2.0", id, result, error: result ? undefined : { code: -32601, message: "" } }));
});
`;

// Each case is a plugin with one part. It gets its own name and the program's text, and gives files and manifest keys.
const md =
  (keys, path = "NAME/SKILL.md", save = (text) => text) =>
  (name) => [{ [`skills/${path.replace("NAME", name)}`]: save(skill(name, keys)) }];
const RUN = `node "${ROOT}/a.js"`;
const hook =
  (handler = {}, matcher?, event = "PreToolUse", file = {}) =>
  () => [{ "hooks/hooks.json": { ...hooks(event, { command: RUN, ...handler }, matcher), ...file } }];
const server = (entry) => (name) => [
  { ".mcp.json": { mcpServers: { [name]: { command: "node", env: { N: name }, ...entry } } } },
];
const portable =
  (entry, file = {}) =>
  (name) => [
    {
      "mcp.json": {
        $schema: MCP_SCHEMA,
        mcpServers: { [name]: { type: "stdio", command: "node", args: ["./a.js"], ...entry } },
        ...file,
      },
    },
  ];
const flat =
  (handler = {}, event = "preToolUse") =>
  () => [
    {
      "com.github.copilot/hooks/hooks.json": {
        version: 1,
        hooks: { [event]: [{ type: "command", command: RUN, ...handler }] },
      },
    },
  ];
const manifest = (keys) => (name) => [md("")(name)[0], keys];
const direct = (content) => (_, text) => [{ ...hook({ command: `"${ROOT}/b.js"` })()[0], "b.js": content(text) }];

const TEXT = {
  "plain-skill": md(""),
  "utf-sixteen": md("", undefined, (text) => Buffer.from(`\ufeff${text}`, "utf16le")),
  "with-bom": md("", undefined, (text) => `\ufeff${text}`),
  "blank-first": md("", undefined, (text) => `\n${text}`),
  "with-colon": md("description: Use when: asked"),
  "with-quotes": md('description: "Use" or "when"'),
  "with-hyphens": md('description: "Use when --- asked"'),
  "with-hint": md("argument-hint: [file]"),
  "with-tabs": md("metadata:\n\ta: b"),
  "key-twice": md("license: MIT\nlicense: MIT"),
  "name-twice": (name) => md(`name: ${name}`)(name),
  "quote-first": md('description: "Use" when: asked'),
  "block-and-hint": md("description: |\n  Use when asked\nargument-hint: [a] [b]"),
  "crlf-and-colon": md("description: Use when: asked", undefined, (text) => text.replaceAll("\n", "\r\n")),
  "lower-case": md("", "NAME/skill.md"),
};

const CASES = {
  claude: {
    ...TEXT,
    "nested-skill": md("", "group/NAME/SKILL.md"),
    "agents-folder": (name) => [{ "agents/a.md": skill(name) }, { agents: ["./agents"] }],
    "keywords-text": manifest({ keywords: "a" }),
    "version-number": manifest({ version: 1 }),
    "plain-hook": hook(),
    "absent-script": hook({ command: `node "${ROOT}/absent.js"` }),
    "relative-hook": hook({ command: "node a.js" }),
    "other-root": hook({ command: 'node "${PLUGIN_ROOT}/a.js"' }),
    "bad-regex": hook({}, "Bash("),
    "bad-event": hook({}, undefined, "preToolUse"),
    "bad-timeout": hook({ timeout: "5" }, undefined, "Stop"),
    "if-on-stop": hook({ if: "Bash(*)" }, undefined, "Stop"),
    "wrapped-inline": () => [{}, { hooks: hooks("Stop", { command: RUN }) }],
    "direct-script": direct((text) => text),
    "no-exec-bit": direct((plain) => ({ plain })),
    "crlf-script": direct((text) => text.replaceAll("\n", "\r\n")),
    "plain-server": server({ args: [`${ROOT}/a.js`] }),
    "relative-server": server({ args: ["./a.js"], cwd: ROOT }),
    "shell-line": server({ command: `node ${ROOT}/a.js` }),
    "number-in-env": server({ args: [`${ROOT}/a.js`], env: { N: 1 } }),
  },
  codex: {
    ...TEXT,
    "nested-skill": md("", "group/NAME/SKILL.md"),
    "no-dot-slash": (name) => [{ "more/a/SKILL.md": skill(name) }, { skills: "more" }],
    "linked-skill": (name) => [{ "more/SKILL.md": skill(name), "skills/a": { linkTo: "../more" } }],
    "keywords-text": manifest({ keywords: "a" }),
    "version-number": manifest({ version: 1 }),
    "other-name": manifest({ name: "kit" }),
    "plain-hook": hook(),
    "with-schema": hook({}, undefined, undefined, { $schema: "x" }),
    "half-second": hook({ timeout: 5.5 }),
    "exec-form": hook({ command: "node", args: [`${ROOT}/a.js`] }),
    "look-ahead": hook({}, "(?=Bash).*"),
    "shadowed-hook": (name) => [standard(hook()()[0], { name })],
    "plain-server": server({ args: ["./a.js"], cwd: "." }),
    "shell-line": server({ command: "node a.js", cwd: "." }),
    "no-cwd": server({ args: ["./a.js"] }),
    "root-in-args": server({ args: [`${ROOT}/a.js`] }),
    "portable-server": (name) => [standard(portable({})(name)[0], { name })],
    "extra-key": (name) => [standard(portable({ timeout: 5 })(name)[0], { name })],
  },
  copilot: {
    ...Object.fromEntries(Object.entries(TEXT).filter(([name]) => name !== "with-bom")),
    "long-text": md(`description: Use when ${"asked ".repeat(180)}`),
    "author-text": manifest({ author: "Lab" }),
    "plain-hook": flat(),
    "star-matcher": flat({ matcher: "*" }),
    "bad-event": flat({}, "beforeTool"),
    "exec-form": flat({ command: "node", args: ["a.js"] }, "postToolUse"),
    "plain-server": portable({}),
    "no-type": portable({ type: undefined }),
    "no-schema": portable({}, { $schema: undefined }),
  },
};

test.each([
  ["claude", claude],
  ["codex", codex],
  ["copilot", standard],
])("check finds an error exactly where %s loses the part", async (host, layout) => {
  const marks = join(scratch, `${host}-marks`);
  mkdirSync(marks);
  const plugins = Object.fromEntries(
    Object.entries(CASES[host]).map(([name, make]) => {
      const text = program(join(marks, name));
      const [files, keys] = make(name, text);
      return [name, layout({ "a.js": text, ...files }, { name, ...keys })];
    }),
  );
  const dist = writeBox(join(scratch, host), marketplace(plugins));
  const { diagnostics } = await check({ dir: dist });
  const errors = diagnostics.filter(({ severity }) => severity === "error");
  const predicted = Object.keys(plugins).filter((name) =>
    errors.some(({ file, message }) => file.startsWith(`${name}/`) || message.includes(`install "${name}"`)),
  );

  const sandbox = await createHostSandbox(host);
  try {
    // A refused install counts as a loss. Copilot refuses none and takes a second over each, so it gets the folders.
    const folders = host === "copilot" ? Object.keys(plugins).filter((name) => name !== "plain-skill") : [];
    for (const plugin of Object.keys(plugins).filter((name) => !folders.includes(name))) {
      await sandbox.install({ dist, plugin }).catch(() => undefined);
    }
    const args = folders.flatMap((name) => ["--plugin-dir", join(dist, name)]);
    const { requests } = await sandbox.run({ steps: [step.shell("true")], plugin: "plain-skill", args, allow: "all" });
    const sent = JSON.stringify(requests[0].body);
    const isListed = (name) => sent.includes(`- ${name}:`) || sent.includes(`<name>${name}</name>`);
    const lost = Object.keys(plugins).filter((name) => !isListed(name) && !existsSync(join(marks, name)));
    expect(lost).not.toContain("plain-skill");
    expect(predicted).toEqual(lost);
  } finally {
    await sandbox.dispose();
  }
});
