// An adapter from outside, with and without a reader for `changes`.
import path from "node:path";
import { pathToFileURL } from "node:url";
import { expect, test } from "vitest";
import { buildProject, config, part, REPOSITORY, runProgram } from "../support/project";

const HOST_KIT = JSON.stringify(pathToFileURL(path.join(REPOSITORY, "packages/hostpack/dist/host.js")).href);

async function buildFor(fieldReaders?: string[]) {
  const built = await buildProject({
    "hostpack.config.ts": config('boxes: [{ name: "acme", adapter: "./acme/adapter.mjs" }]'),
    "acme/adapter.mjs": `import { NATIVE, placeHooks } from ${HOST_KIT};
      export default { apiVersion: 1, name: "acme", runtime: "./runtime.mjs",
        facts: { title: "Acme", command: "acme", testedVersion: "1.0.0", hookSupport: [], toolPatterns: { edit: ["put"] },
          fieldReaders: ${JSON.stringify(fieldReaders)}, projectDirSupport: NATIVE,
          installCommands: () => [], mcpToolName: (_, server, tool) => server + tool, mcpPattern: (server) => server },
        box: { name: "acme", manifestPath: "acme.json", runtimeName: (_, { name }) => name,
          emit: { hook: (hooks, packing) => void placeHooks(packing, hooks, "hooks") },
          finish: (packing) => packing.addJson("acme.json", {}) } };`,
    "acme/runtime.mjs": `import { editedFile, writeChange } from "hostpack/host";
      export const changes = (event) => [writeChange(event, editedFile(event), event.raw.text)];
      export const codec = { host: "acme", projectDir: () => ".", dataDir: (environment) => environment.DATA,
        decode: ({ event }, raw) => ({ event, raw, cwd: ".", tool: { kind: "edit", name: "put", input: raw, paths: [raw.file] } }),
        encode: (_, { deny }) => deny };`,
    "hooks/paths.ts": part("Hook", 'event: "PermissionRequest", run: ({ tool }) => ({ deny: tool.paths[0] })'),
    "hooks/text.ts": part("Hook", 'event: "PreToolUse", run: ({ tool }) => ({ deny: tool.changes[0].added })'),
  });
  const fire = async (hook: string) => {
    const options = { input: '{"file":"/a","text":"new"}', env: { DATA: built.dir } };
    return (await runProgram(process.execPath, [path.join(built.dist, `acme/kit/hooks/${hook}.cjs`)], options)).stdout;
  };
  return { fire, diagnostics: built.diagnostics };
}

test("without a reader, paths work, the build warns, and a guard that asks for changes denies with the cause", async () => {
  const { fire, diagnostics } = await buildFor();
  expect(diagnostics).toMatchObject([
    { severity: "warning", file: "hooks/text.ts", message: expect.stringContaining("the field changes") },
  ]);
  expect(await fire("paths")).toBe("/a");
  expect(await fire("text")).toContain("it read changes, for which its box has no reader in acme");
});

test("with a reader, the hook gets the changes", async () => {
  const { fire, diagnostics } = await buildFor(["changes"]);
  expect(diagnostics).toEqual([]);
  expect(await fire("text")).toBe("new");
});
