// Runs a task with nothing but Node and npm at hand: npx brings the pinned pnpm, which brings the rest.
import { spawnSync } from "node:child_process";
import { readFileSync } from "node:fs";

const [task = "", ...extraArguments] = process.argv.slice(2);
const build = ["exec", "turbo", "run", "build", "--filter=./packages/*", "--output-logs=errors-only"];

/** @type {Record<string, string[][]>} */
const pnpmCommands = {
  prepare: [build],
  build: [build],
  start: [build, ["exec", "node", "packages/hostpack/bin/hostpack.js", "build", "examples/lab-kit"]],
  test: [build, ["exec", "vitest", "run", "--project=unit", ...extraArguments]],
  "test:all": [build, ["exec", "vitest", "run", ...extraArguments]],
  bench: [build, ["exec", "tsx", "bench/run.ts", ...extraArguments]],
  docs: [["exec", "tsx", "scripts/write-docs.ts"]],
  bump: [
    ["exec", "changeset", "version"],
    ["exec", "node", "scripts/sync-facade.mjs"],
  ],
  lint: [
    build,
    ["exec", "biome", "ci", "--error-on-warnings"],
    ["exec", "tsc"],
    ["exec", "tsx", "scripts/check-imports.ts"],
  ],
};

const commands = pnpmCommands[task];
if (!commands) {
  console.error(`Usage: node scripts/run.mjs <${Object.keys(pnpmCommands).join("|")}>`);
  process.exit(2);
}

// pnpm runs `prepare` on every install; only npm's install from git needs it.
const insidePnpm = process.env.HOSTPACK_BOOTSTRAP || process.env.npm_config_user_agent?.startsWith("pnpm/");
if (task === "prepare" && insidePnpm) process.exit(0);

/** @type {{ packageManager: string }} */
const { packageManager } = JSON.parse(readFileSync("package.json", "utf8"));
const install = ["install", "--frozen-lockfile", "--config.confirmModulesPurge=false", "--loglevel=error"];
for (const command of [install, ...commands]) {
  const { status } = spawnSync("npx", ["--yes", packageManager, ...command], {
    stdio: "inherit",
    env: { ...process.env, HOSTPACK_BOOTSTRAP: "1", TURBO_TELEMETRY_DISABLED: "1", TURBO_NO_UPDATE_NOTIFIER: "1" },
    shell: process.platform === "win32",
  });
  if (status !== 0) process.exit(status ?? 1);
}
