// Prints the figures for import in docs/measurements.md. It runs none of the plugins' code.
//   npx tsx scripts/import-figures.ts CHECKOUT...             import, build, compare, and ask the real hosts
//   npx tsx scripts/import-figures.ts --no-hosts CHECKOUT...  without the hosts
import { spawnSync } from "node:child_process";
import fs from "node:fs";
import os from "node:os";
import path from "node:path";
import { fileURLToPath } from "node:url";
import { parseArgs } from "node:util";
import type { ImportedPlugin, ImportResult } from "../packages/compiler/src/import/import";
import installHosts from "../tests/support/install-hosts";
import { compareFiles } from "./import-figures/files";
import { hookReach } from "./import-figures/hooks";
import { askClaude, askCodex } from "./import-figures/hosts";
import type { Subject } from "./import-figures/subject";

const CLI = fileURLToPath(new URL("../packages/hostpack/bin/hostpack.js", import.meta.url));
const CODEX_SAMPLE = 20;
const OTHER_HOSTS = ["codex", "copilot", "opencode", "cursor", "gemini", "pi"];

function hostpack<Result>(...args: string[]): Result {
  const { stdout, stderr } = spawnSync(process.execPath, [CLI, ...args, "--json"], {
    encoding: "utf8",
    maxBuffer: 2 ** 30,
  });
  if (!stdout) throw new Error(`hostpack ${args.join(" ")} failed:\n${stderr}`);
  return JSON.parse(stdout);
}

function total(plugins: readonly ImportedPlugin[]): Record<string, number> {
  const counts: Record<string, number> = {};
  for (const [kind, count] of plugins.flatMap(({ original }) => Object.entries(original)))
    counts[kind] = (counts[kind] ?? 0) + count;
  return counts;
}

function fail(what: string, faults: readonly string[]): void {
  for (const fault of faults) console.log(`  FAULT ${what}: ${fault}`);
  if (faults.length) process.exitCode = 1;
}

/** The plugins of one checkout that import and build. */
function importAndBuild(checkout: string, project: string): Subject[] {
  const commit = spawnSync("git", ["rev-parse", "--short=12", "HEAD"], { cwd: checkout, encoding: "utf8" }).stdout;
  console.log(`${path.basename(checkout)} at ${commit?.trim() || "no commit"}`);
  const hosts = ["claude", ...OTHER_HOSTS].flatMap((host) => ["--host", host]);
  const { plugins = [], refused = [], diagnostics } = hostpack<ImportResult>("import", checkout, project, ...hosts);
  const faults = diagnostics.filter(({ severity, code }) => severity === "error" || code === "import-differs");
  for (const { file, message } of diagnostics.filter((each) => each.message.includes("since the build refuses it")))
    console.log(`  set aside: ${file}: ${message}`);
  fail(
    "import",
    faults.map(({ file, message }) => `${file}: ${message}`),
  );

  const built = new Map<string, boolean>();
  const subjects = plugins.flatMap((plugin): Subject[] => {
    // The marketplace's build leaves out a plugin that no catalogue offered.
    const dir = plugin.listed ? project : path.join(project, plugin.folder);
    if (!built.has(dir)) built.set(dir, hostpack<{ ok: boolean }>("build", dir).ok);
    if (!built.get(dir)) fail(plugin.name, ["it does not build"]);
    const places = { original: path.join(checkout, plugin.from), source: path.join(project, plugin.folder) };
    return built.get(dir)
      ? [{ ...plugin, ...places, parts: plugin.original, checkout, dist: path.join(dir, "dist") }]
      : [];
  });
  console.log(`  ${plugins.length} imported, ${refused.length} refused, ${subjects.length} built:`, total(plugins));
  return subjects;
}

const { values, positionals } = parseArgs({ allowPositionals: true, options: { "no-hosts": { type: "boolean" } } });
if (!positionals.length) throw new Error("Give the folders of one or more checkouts.");
if (!values["no-hosts"]) installHosts();
const scratch = fs.mkdtempSync(path.join(os.tmpdir(), "hostpack-figures-"));
try {
  const all: Subject[] = [];
  for (const [index, checkout] of positionals.entries()) {
    const subjects = importAndBuild(path.resolve(checkout), path.join(scratch, `${index}`));
    all.push(...subjects);
    const forClaude = subjects.filter(({ layouts }) => layouts.includes("claude"));
    console.log("  hooks of the Claude Code plugins, by host:", JSON.stringify(hookReach(forClaude, OTHER_HOSTS)));
    const fates: Record<string, number> = {};
    for (const subject of forClaude) {
      const { counts, faults } = compareFiles(subject);
      for (const [fate, count] of counts) fates[fate] = (fates[fate] ?? 0) + count;
      fail(subject.name, faults);
    }
    console.log("  files of the Claude Code plugins:", fates);
    if (values["no-hosts"]) continue;
    let same = 0;
    for (const subject of forClaude) {
      const faults = await askClaude(subject);
      if (!faults) console.log(`  Claude Code refuses the original of ${subject.name}, and loads the built box`);
      else if (faults.length) fail(subject.name, faults);
      else same++;
    }
    console.log(`  Claude Code reports the same parts for ${same} of ${forClaude.length}`);
  }

  // A session would start a plugin's servers and hooks.
  const sample = all
    .filter(({ boxes }) => boxes.some(({ name, parts }) => name === "codex" && !parts.servers && !parts.hooks))
    .sort((a, b) => (b.parts.skills ?? 0) - (a.parts.skills ?? 0))
    .slice(0, values["no-hosts"] ? 0 : CODEX_SAMPLE);
  for (const subject of sample) {
    const { summary, faults } = await askCodex(subject);
    console.log(`Codex, ${subject.name}: ${summary}`);
    fail(subject.name, faults);
  }
} finally {
  fs.rmSync(scratch, { recursive: true, force: true });
}
