// The hook runner, behind a made-up host that loads a plugin as a module.

import fs from "node:fs";
import path from "node:path";
import { pathToFileURL } from "node:url";
import { beforeAll, expect, test } from "vitest";
import { build } from "../../packages/compiler/src/build";
import { buildProject, config, makeProject, part, REPOSITORY, runProgram, tempFolder } from "../support/project";
import { FAULTS, faultyGuards, STUCK } from "./faulty-guards";

const HOST_KIT = JSON.stringify(pathToFileURL(path.join(REPOSITORY, "packages/hostpack/dist/host.js")).href);
const ACME = {
  "hostpack.config.ts": config('boxes: [{ name: "acme", adapter: "./acme/adapter.mjs" }]'),
  "acme/adapter.mjs": `import { addEntryModule, inProcessHooks, NATIVE } from ${HOST_KIT};
    export default { apiVersion: 1, name: "acme", runtime: "./runtime.mjs", entry: "./entry.mjs",
      facts: { title: "Acme", command: "acme", testedVersion: "1.0.0", hookSupport: [], toolPatterns: { shell: ["sh"] },
        switchOff: (plugin) => "run acme off " + plugin, projectDirSupport: NATIVE, installCommands: () => [],
        mcpToolName: (_, server, tool) => server + tool, mcpPattern: (server) => server },
      box: { name: "acme", manifestPath: "acme.json", runtimeName: (_, { name }) => name, emit: { hook: inProcessHooks },
        finish(packing) { packing.addJson("acme.json", { name: "kit" }); addEntryModule(packing, "in/index.mjs", { word: "hi" }); } } };`,
  "acme/runtime.mjs": `import { describeCall, unlessEmpty } from "hostpack/host";
    export const codec = { host: "acme", projectDir: () => undefined, dataDir: () => undefined,
      decode: ({ event }, raw) => ({ event, raw, cwd: ".", tool: describeCall("shell", "sh", { command: raw.line }) }),
      encode: (_, result) => unlessEmpty(result) };`,
  "acme/entry.mjs": `import { entryBox, hookRunner } from "hostpack/host"; import { codec } from "./runtime.mjs";
    export default (cwd) => ({ box: entryBox(), hooks: hookRunner(entryBox(), { codec, cwd, environment: { ADDED: "yes" } }) });`,
};
const guard = (options, before?) => part("Hook", `event: "PreToolUse", tools: ["shell"], ${options}`, before);
const on = (line, code) => `run({ tool }) { if (tool.command.includes("${line}")) { ${code} } }`;
const later = (code) => `return new Promise((resolve) => setTimeout(() => resolve((() => { ${code} })()), 50));`;

let root: string;
beforeAll(async () => {
  const { dist } = await buildProject({
    ...ACME,
    ...faultyGuards({ ...FAULTS, ...STUCK }),
    "hooks/where.ts": guard(
      on("where", "return { context: JSON.stringify([process.pid, ++calls, process.cwd(), process.env.ADDED]) };"),
      "let calls = 0;",
    ),
    "hooks/kills.ts": guard(on("kill", 'process.kill(process.pid, "SIGKILL");')),
    "hooks/leaves.ts": guard(on("leave", "process.reallyExit(0);")),
    "hooks/lenient.ts": guard(`onError: "ignore", timeout: 1, ${on("both", later("for (;;);"))}`),
    "hooks/patient.ts": guard(`timeout: 1, ${on("both", later(later('return { context: "waited" };')))}`),
  });
  root = path.join(dist, "acme/kit");
});

/** Runs `code` in a process that plays the host, and that has to end by itself and print nothing else. */
async function inHost(code: string, box = root) {
  const project = tempFolder();
  const script = `import load from ${JSON.stringify(pathToFileURL(path.join(box, "in/index.mjs")).href)};
    import fs from "node:fs";
    const { box, hooks } = load(${JSON.stringify(project)});
    const sh = async (line) => (await hooks.call("PreToolUse", { line }, "sh"))[0];
    const where = async () => JSON.parse((await sh("where")).context);
    console.log(JSON.stringify(await (async () => { ${code} })()));`;
  fs.writeFileSync(path.join(project, "host.mjs"), script);
  const env = { PATH: process.env.PATH, HOME: project, USERPROFILE: project };
  const ended = await runProgram(process.execPath, [path.join(project, "host.mjs")], { env });
  expect(ended).toMatchObject({ code: 0, stderr: "" });
  return { project, result: JSON.parse(ended.stdout) };
}

function isRunning(pid: number) {
  try {
    // Where nothing collects an orphan's exit code, Linux goes on listing it.
    return (
      process.kill(pid, 0) && !(fs.existsSync("/proc") && / Z /.test(fs.readFileSync(`/proc/${pid}/stat`, "utf8")))
    );
  } catch {
    return false;
  }
}

test("hooks stay loaded in one process, which runs in the project and ends with the host", async () => {
  const { project, result } = await inHost(
    'hooks.warm("PreToolUse"); return [await where(), await where(), box.data, box.root];',
  );
  const [pid] = result[0];
  expect(result).toEqual([[pid, 1, project, "yes"], [pid, 2, project, "yes"], { word: "hi" }, root]);
  await expect.poll(() => isRunning(pid), { timeout: 10_000 }).toBe(false);
});

test("each faulty guard denies, and the next call is judged", async () => {
  const faults = { ...FAULTS, ...STUCK, leave: { reason: /The hook leaves of kit failed: its thread ended/ } };
  const { result } = await inHost(`const answers = {};
    for (const name of ${JSON.stringify(Object.keys(faults))}) answers[name] = [await sh("echo " + name), await sh("ls")];
    return answers;`);
  for (const [name, { reason }] of Object.entries(faults)) {
    expect(result[name][0].deny, name).toMatch(reason);
    expect(result[name][1], name).toBeNull();
  }
}, 120_000);

test("a hook that stops its thread fails alone, and holds up no other call", async () => {
  const { result } = await inHost(
    'const order = []; await Promise.all(["both", "ls"].map(async (line) => order.push(await sh(line)))); return order;',
  );
  expect(result).toEqual([
    null,
    { context: "waited", message: "The hook lenient of kit failed: it took more than 1 s" },
  ]);
});

test("when the process dies the call is denied with a remedy, and another process takes the next", async () => {
  const { result } = await inHost('return [await where(), await sh("kill"), await where()];');
  expect(result[1].deny).toMatch(/of kit failed: its process ended with .* \(in Acme: run acme off kit\)\.$/);
  expect(result[2][0]).not.toBe(result[0][0]);
});

test("a damaged box denies, and calls that no hook wants never notice", async () => {
  const copy = path.join(tempFolder(), "kit");
  fs.cpSync(root, copy, { recursive: true });
  const { result } = await inHost(
    `fs.writeFileSync(box.root + "/" + box.hooks[0].file, "throw new Error('damaged')");
    const damaged = await sh("ls");
    hooks.close();
    fs.rmSync(box.root, { recursive: true });
    return [damaged, await sh("ls"), await hooks.call("PreToolUse", {}, "read"), await hooks.call("Stop", {})];`,
    copy,
  );
  expect(result).toEqual([
    { deny: expect.stringContaining("failed: damaged. If this goes on") },
    { deny: expect.stringContaining("its process could not be reached") },
    [],
    [],
  ]);
});

test("a hook that is a command fails the build", async () => {
  const dir = makeProject({ ...ACME, "hooks/old.ts": guard('hosts: ["acme"], command: "true"') });
  const { diagnostics } = await build({ dir });
  expect(diagnostics).toMatchObject([{ severity: "error", code: "support-missing", file: "hooks/old.ts" }]);
});
