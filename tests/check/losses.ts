import { existsSync, mkdirSync, mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { afterAll, expect } from "vitest";
import { check } from "../../packages/compiler/src/check/check";
import { createHostSandbox, step } from "../../packages/testing/src/index";
import { hooks, MCP_SCHEMA, marketplace, ROOT, skill, writeBox } from "./boxes";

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
export const md =
  (keys, path = "NAME/SKILL.md", save = (text) => text) =>
  (name) => [{ [`skills/${path.replace("NAME", name)}`]: save(skill(name, keys)) }];
export const RUN = `node "${ROOT}/a.js"`;
export const hook =
  (handler = {}, matcher?, event = "PreToolUse", file = {}) =>
  () => [{ "hooks/hooks.json": { ...hooks(event, { command: RUN, ...handler }, matcher), ...file } }];
export const server = (entry) => (name) => [
  { ".mcp.json": { mcpServers: { [name]: { command: "node", env: { N: name }, ...entry } } } },
];
export const portable =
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
export const manifest = (keys) => (name) => [md("")(name)[0], keys];
export const direct = (content) => (_, text) => [
  { ...hook({ command: `"${ROOT}/b.js"` })()[0], "b.js": content(text) },
];

export const TEXT = {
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

/** Loads each case into the host. With `asFolders`, all but one go on its command line, and are not installed. */
export async function expectErrorsWhereLost(host, layout, cases, asFolders?: (folder: string) => string[]) {
  const marks = join(scratch, `${host}-marks`);
  mkdirSync(marks);
  const plugins = Object.fromEntries(
    Object.entries(cases).map(([name, make]) => {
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
    // A refused install counts as a loss.
    const folders = asFolders ? Object.keys(plugins).filter((name) => name !== "plain-skill") : [];
    for (const plugin of Object.keys(plugins).filter((name) => !folders.includes(name))) {
      await sandbox.install({ dist, plugin }).catch(() => undefined);
    }
    const args = folders.flatMap((name) => asFolders(join(dist, name)));
    const { requests } = await sandbox.run({ steps: [step.shell("true")], plugin: "plain-skill", args, allow: "all" });
    const sent = JSON.stringify(requests[0].body);
    const isListed = (name) => sent.includes(`- ${name}:`) || sent.includes(`<name>${name}</name>`);
    const lost = Object.keys(plugins).filter((name) => !isListed(name) && !existsSync(join(marks, name)));
    expect(lost).not.toContain("plain-skill");
    expect(predicted).toEqual(lost);
  } finally {
    await sandbox.dispose();
  }
}
