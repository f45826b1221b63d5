import path from "node:path";
import * as util from "node:util";
import { DEFAULT_HOSTS } from "@hostpack/compiler";
import { type Diagnostic, warning } from "@hostpack/core";
import { type Answers, defaultAuthor, defaultName, isReservedName, lineFault, nameFault } from "../../scaffold/answers";
import { createProject, requireEmpty, startRepository } from "../../scaffold/create";
import { defaultPackageManager, installDependencies, type PackageManager } from "../../scaffold/package-manager";
import { TEMPLATES, type TemplateName } from "../../scaffold/templates";
import { type Run, UsageError } from "../command";
import { knownHosts } from "../host-flag";
import { counted, printable, printDiagnostics, printJson, shellQuoted, styled } from "../output";

function nextSteps({ dir, packageManager }: Answers, installed: boolean): string[] {
  const isHere = path.resolve(dir) === process.cwd();
  return [
    ...(isHere ? [] : [`cd ${shellQuoted(dir.startsWith("-") ? `./${dir}` : dir)}`]),
    ...(installed ? [] : [`${packageManager} install`]),
    `${packageManager} test`,
    `${packageManager} run build`,
  ];
}

function nameWarnings(name: string): Diagnostic[] {
  if (!isReservedName(name)) return [];
  const message = `The name "${name}" could be mistaken for a plugin by a host's maker, so hostpack check --strict will fail.`;
  return [
    warning("plugin-name-reserved", message, "Change it before the first release.", { file: "hostpack.config.ts" }),
  ];
}

export const run: Run = async ({ positionals: [folder], flag, value, values }) => {
  const checked = (name: string, fault: (text: string) => string | undefined): string | undefined => {
    const text = value(name);
    const found = text === undefined ? undefined : fault(text);
    if (found) throw new UsageError(`--${name} cannot be "${text}". ${found}`);
    return text;
  };
  const flags = {
    dir: folder || undefined,
    template: value("template") as TemplateName | undefined,
    hosts: knownHosts(values("host")),
    name: checked("name", nameFault),
    description: checked("description", lineFault),
    author: checked("author", lineFault),
    install: flag("no-install") ? false : undefined,
  };
  if (flags.dir) requireEmpty(flags.dir);

  // The prompts' library needs styleText, which came with Node 20.12.
  const canAsk = process.stdin.isTTY && process.stdout.isTTY && !process.env.CI && "styleText" in util;
  const given = canAsk && !flag("yes") && !flag("json") ? await (await import("../../scaffold/ask")).ask(flags) : flags;
  if (!given) return 1;

  const { dir = ".", template = "basic", hosts = DEFAULT_HOSTS.names, install = true } = given;
  const {
    name = defaultName(dir),
    description = TEMPLATES[template].description,
    author = defaultAuthor(name),
  } = given;
  const packageManager =
    (value("package-manager") as PackageManager | undefined) ?? defaultPackageManager(template === "marketplace");
  const answers = { dir, template, hosts, name, description, author, packageManager };
  const { files, finish } = await createProject(answers);
  startRepository(dir);
  if (!flag("json"))
    console.log(
      `${styled("green", "Created")} ${name} from the ${template} template: ${counted(files.length, "file")}.`,
    );
  try {
    if (install) installDependencies(dir, packageManager);
  } finally {
    finish();
  }

  const [next, diagnostics] = [nextSteps(answers, install), nameWarnings(name)];
  if (flag("json"))
    printJson({ ok: true, ...answers, dir: path.resolve(dir), installed: install, files, next, diagnostics });
  else {
    printDiagnostics(diagnostics);
    console.log(["", "Next:", ...next.map((line) => `  ${printable(line)}`)].join("\n"));
  }
  return 0;
};
