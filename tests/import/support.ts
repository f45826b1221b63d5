import fs from "node:fs";
import path from "node:path";
import { build } from "../../packages/compiler/src/build";
import { importPlugins } from "../../packages/compiler/src/import/import";
import { type Files, listFiles, tempFolder, writeFiles } from "../support/project";

export const json = (value) => JSON.stringify(value, null, 2);
export const markdown = (keys, body = "Body\n") => `---\n${keys}\n---\n${body}`;
export const skill = (name, body = `Body of ${name}\n`) =>
  markdown(`name: ${name}\ndescription: Use when asked for ${name}.`, body);
export const manifest = (fields = {}) => json({ name: "kit", version: "1.2.3", description: "A kit.", ...fields });

/** Writes a plugin into a folder called `kit`. Files that start with a shebang are executable. */
export function original(files: Files): string {
  const dir = path.join(tempFolder(), "kit");
  fs.mkdirSync(dir);
  writeFiles(dir, files);
  for (const [file, data] of Object.entries(files)) {
    if (typeof data === "string" && data.startsWith("#!")) fs.chmodSync(path.join(dir, file), 0o755);
  }
  return dir;
}

/** Each file's bytes and exec bit. */
export function snapshot(dir: string) {
  return Object.fromEntries(
    listFiles(dir).map((file) => {
      const at = path.join(dir, file);
      return [file, `${fs.statSync(at).mode & 0o100} ${fs.readFileSync(at, "base64")}`];
    }),
  );
}

/** Imports a plugin and builds it, which must both succeed with nothing lost. `read` takes paths in the project. */
export async function imported(given: Files | string, hosts?) {
  const from = typeof given === "string" ? given : original(given);
  const dir = path.join(tempFolder(), "new");
  const result = await importPlugins({ from, to: dir, hosts });
  const built = await build({ dir });
  const faults = [...result.diagnostics, ...built.diagnostics].filter(
    ({ severity, code }) => severity === "error" || code === "import-differs",
  );
  if (faults.length) throw new Error(json(faults));
  const read = (file) => fs.readFileSync(path.join(dir, file), "utf8");
  return {
    ...result,
    from,
    dist: built.out,
    read,
    has: (file) => fs.existsSync(path.join(dir, file)),
    parsed: (file) => JSON.parse(read(file)),
    said: (code) =>
      result.diagnostics
        .filter((each) => each.code === code)
        .map(({ message }) => message)
        .join("\n"),
  };
}

export const SERVER = `require("readline").createInterface({ input: process.stdin }).on("line", (line) => {
  const { id, method, params } = JSON.parse(line);
  const result = {
    initialize: { protocolVersion: params?.protocolVersion, capabilities: { tools: {} }, serverInfo: { name: "db", version: "1" } },
    "tools/list": { tools: [{ name: "count", description: "Counts.", inputSchema: { type: "object" } }] },
    "tools/call": { content: [{ type: "text", text: "ROWS-42 in " + process.cwd() }] },
  }[method];
  if (id !== undefined) console.log(JSON.stringify({ jsonrpc: "2.0", id, ...(result ? { result } : { error: { code: -32601, message: "No." } }) }));
});
`;

/** A Claude Code plugin with one of each part, and most of the habits that other boxes forbid. */
export const CLAUDE_PLUGIN = {
  ".claude-plugin/plugin.json": manifest({ author: { name: "Test Author" }, license: "MIT" }),
  "README.md": "# Kit\n",
  "skills/plain/SKILL.md": skill("plain"),
  "skills/plain/logo.bin": Uint8Array.from([0, 255, 13, 10, 254]),
  "skills/plain/notes.txt": "kept\r\nas is\r\n",
  "skills/plain/scripts/go.sh": "#!/bin/sh\necho go\n",
  "skills/plain/scripts/sample.ts": "const notBundled: number = 1;\n",
  "skills/folder-name/SKILL.md": skill("other-name"),
  "skills/extras/SKILL.md": markdown("name: extras\ndescription: Use when: asked.\nversion: 2\ncontext: fork"),
  "skills/wordy/SKILL.md": markdown(`name: wordy\ndescription: Use when asked. ${"More words here. ".repeat(70)}`),
  "agents/reviewer.md": markdown("name: reviewer\ndescription: Reviews.\nmodel: sonnet\ntools: Read, Grep"),
  "commands/bare.md": "Say hello to $ARGUMENTS\n",
  "commands/git/sync.md": markdown("description: Syncs.\nargument-hint: [remote] [branch]"),
  "hooks/guard.sh": "#!/bin/sh\nif grep -q forbidden; then echo GUARD-SAYS-NO >&2; exit 2; fi\n",
  "hooks/hooks.json": json({
    hooks: {
      PreToolUse: [
        { matcher: "Bash", hooks: [{ type: "command", command: '"${CLAUDE_PLUGIN_ROOT}/hooks/guard.sh"' }] },
      ],
    },
  }),
  "server/db.cjs": SERVER,
  ".mcp.json": json({ mcpServers: { db: { command: "node", args: ["${CLAUDE_PLUGIN_ROOT}/server/db.cjs"] } } }),
  "bin/kit-tool": "#!/bin/sh\necho tool\n",
};
