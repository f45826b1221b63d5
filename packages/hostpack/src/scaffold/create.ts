import { spawnSync } from "node:child_process";
import fs from "node:fs";
import { BUILT_IN_HOSTS, DEFAULT_HOSTS, entriesInTheWay, HostSet, writeNewFolder } from "@hostpack/compiler";
import { DiagnosticError, error, someOf } from "@hostpack/core";
import type { Host } from "@hostpack/host-kit";
import { boxBranch, boxFolder } from "@hostpack/release";
import type { Answers } from "./answers";
import { exists, inFolder, type NewFile, unwritable, writeNewFiles, writing } from "./files";
import { EXEC } from "./package-manager";
import { shellFiles } from "./project-files";
import { renderFolder } from "./render";
import { hostRequirements } from "./requirements";

/** Past this, a server named after its plugin leaves a tool's own name too little room. */
const LONGEST_SERVER_NAME = 16;

/** Why a project cannot be started in `dir`, if it cannot. */
export function folderFault(dir: string): string | undefined {
  if (!exists(dir)) return undefined;
  if (!fs.statSync(dir, { throwIfNoEntry: false })?.isDirectory()) return `${dir} is not a folder.`;
  const content = writing(dir, () => entriesInTheWay(dir));
  if (!content.length) return undefined;
  return `${dir === "." ? "This folder" : dir} is not empty: it holds ${someOf(content)}.`;
}

export function requireEmpty(dir: string): void {
  const fault = folderFault(dir);
  if (!fault) return;
  const fix = "Name a new or empty folder. To bring in an existing plugin, use hostpack import.";
  throw new DiagnosticError(error("scaffold-not-empty", fault, fix));
}

/** What a config says to build for these hosts. The default ones need no import, and all of them together no `boxes`. */
function configValues(hosts: readonly Host[]): { imports: string[]; boxes: string | false } {
  const imports = hosts.filter((host) => !DEFAULT_HOSTS.all.includes(host)).map(({ name }) => name);
  const boxes = hosts.map(({ name, box }) => (imports.includes(name) ? name : JSON.stringify(box)));
  return { imports, boxes: (imports.length > 0 || hosts.length < DEFAULT_HOSTS.all.length) && boxes.join(", ") };
}

/** What a README tells the users of one host, once there is a release. */
function installSteps(
  host: Host,
  marketplace: string,
  plugin: string,
): { title: string; commands: string[]; byHand: string }[] {
  const { title, box, command, installCommands, installByHand, laterMajors = [] } = host;
  const branch = BUILT_IN_HOSTS.box(box).ownBranch ? boxBranch(box, plugin) : undefined;
  const target = { source: "REPOSITORY", folder: boxFolder(box, plugin), marketplace, plugin, branch };
  const lines = (commands: string[][]): string[] => commands.map((args) => [command, ...args].join(" "));
  return [
    { title, commands: lines(installCommands(target)), byHand: installByHand?.(target) ?? "" },
    ...laterMajors.map((later) => ({
      title: `${title} ${Number.parseInt(later.testedVersion, 10)}`,
      commands: lines(later.installCommands(target)),
      byHand: "",
    })),
  ];
}

/** A template's own files. `member` is true for a plugin that joins a marketplace, whose README says how to install. */
export function templateFiles(answers: Omit<Answers, "dir" | "author">, member = false): Promise<NewFile[]> {
  const { template, name, packageManager } = answers;
  const hosts = BUILT_IN_HOSTS.all.filter((host) => answers.hosts.includes(host.name));
  const values = {
    ...answers,
    ...configValues(hosts),
    member,
    exec: EXEC[packageManager],
    serverName: name.length > LONGEST_SERVER_NAME && name.slice(0, LONGEST_SERVER_NAME).replace(/-[^-]*$/, ""),
    requirements: hostRequirements(new HostSet(hosts)),
    hookConditions: hosts.flatMap(({ hookCondition, approveHooksWith }) =>
      approveHooksWith ? [`${hookCondition} To approve them, type \`${approveHooksWith}\` in a session.`] : [],
    ),
    installs: hosts.flatMap((host) => installSteps(host, name, template === "marketplace" ? "PLUGIN" : name)),
  };
  return renderFolder(template, values);
}

/** Writes a new project, whole or not at all. Until `finish` is called, the same command may start it again. */
export async function createProject(answers: Answers): Promise<{ files: string[]; finish(): void }> {
  const { dir, template, name, author, packageManager } = answers;
  requireEmpty(dir);
  const own = await templateFiles(answers);
  const plugins = own.flatMap(({ path }) => /^(.+)\/hostpack\.config\.ts$/.exec(path)?.[1] ?? []);
  const members = template === "marketplace" ? plugins : undefined;
  const paperValues = { name, author, year: new Date().getFullYear() };
  const papers = await renderFolder("_papers", paperValues);
  const files = [
    ...own,
    ...[".", ...plugins].flatMap((folder) => inFolder(folder, papers)),
    ...(await shellFiles({ name, members, packageManager }, { author, license: "MIT" })),
  ];
  const finish = await writeNewFolder(dir, (staging) => writeNewFiles(staging, files)).catch((thrown: unknown) =>
    Promise.reject(unwritable(dir, thrown)),
  );
  return { files: files.map(({ path }) => path), finish };
}

/** Changesets and releases need a repository. Does nothing inside one, or without git. */
export function startRepository(dir: string): void {
  const git = (...args: string[]): boolean => spawnSync("git", args, { cwd: dir, stdio: "ignore" }).status === 0;
  if (!git("rev-parse", "--git-dir")) git("init", "--initial-branch=main");
}
