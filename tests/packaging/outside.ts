// What a user has outside the checkout: Node, npm, git and the packed tarballs.
import fs from "node:fs";
import path from "node:path";
import { REPOSITORY, runProgram, tempFolder } from "../support/project";

export const readJson = (...file: string[]) => JSON.parse(fs.readFileSync(path.join(...file), "utf8"));

/** What the test run's own package managers set. It would let a project lean on the checkout. */
const INHERITED =
  /^(HOSTPACK_|VITEST|GIT_|TURBO_|INIT_CWD|NODE_(PATH|ENV)$|npm_(?!config_)|p?npm_config_(user_agent|local_prefix|package|yes|call)$)/i;

const pnpmHome = tempFolder();
const env = {
  ...Object.fromEntries(Object.entries(process.env).filter(([name]) => !INHERITED.test(name))),
  PATH: [
    path.join(pnpmHome, "node_modules/.bin"),
    ...(process.env.PATH ?? "").split(path.delimiter).filter((folder) => !folder.includes("node_modules")),
  ].join(path.delimiter),
  NO_COLOR: "1",
  npm_config_audit: "false",
  npm_config_prefer_offline: "true",
  npm_config_update_notifier: "false",
  TURBO_TELEMETRY_DISABLED: "1",
  TURBO_NO_UPDATE_NOTIFIER: "1",
};

export async function attempt(cwd: string, [command, ...args]: string[], more = {}) {
  const { code, stdout, stderr } = await runProgram(command, args, { cwd, env: { ...env, ...more } });
  return { code, output: stdout + stderr };
}

/** Runs a command that must succeed, and gives what it printed. */
export async function run(cwd: string, command: string[], more = {}) {
  const { code, output } = await attempt(cwd, command, more);
  if (code !== 0) throw new Error(`${command.join(" ")} exited with ${code}:\n${output}`);
  return output;
}

export async function commitAll(repository: string, workTree = repository) {
  const git = ["git", `--git-dir=${path.join(repository, ".git")}`, `--work-tree=${workTree}`];
  await run(workTree, [...git, "add", "--all"]);
  const identity = ["-c", "user.name=Test", "-c", "user.email=test@example.com", "-c", "commit.gpgsign=false"];
  await run(workTree, [...git, ...identity, "commit", "--quiet", "--message=Start"]);
}

export async function installPnpm() {
  await run(pnpmHome, ["npm", "install", "--prefix", ".", readJson(REPOSITORY, "package.json").packageManager]);
}

/** Packs a built package of the workspace as it would be published. Needs `installPnpm`. */
export async function pack(name: string, folder = path.join(REPOSITORY, "packages", name)) {
  const tarball = path.join(tempFolder(), `${name}.tgz`);
  await run(folder, ["pnpm", "pack", "--out", tarball]);
  return tarball;
}
