import path from "node:path";
import type { BoxFacts, BoxFile, Plugin } from "@hostpack/core";
import type { Program } from "../bundle/bundle-programs";
import type { LicensedPackage } from "../bundle/packages";
import { shipped } from "../bundle/shipped";

// A file that runs is three things joined: facts about its box, our prebuilt runtime, and the author's program.

export function textFile(file: string, text: string, source?: string): BoxFile {
  return { path: file, data: Buffer.from(text), executable: false, ...(source ? { source } : {}) };
}

/** The path from a file's folder up to the plugin's root. */
export function toRoot(file: string): string {
  return path.posix.relative(`/${path.posix.dirname(file)}`, "/");
}

export function secretKeysOf({ settings }: Plugin): BoxFacts["secretKeys"] {
  const keys = Object.keys(settings).filter((key) => settings[key]?.secret);
  return keys.length ? keys : undefined;
}

/** `hosts` is the code of each host's runtime, which adds itself to `__hosts`. */
export function joinRuntime(runtime: string, hosts: readonly string[]): string {
  const scoped = [...hosts, runtime].map((code) => `(()=>{${code.trim()}})();`);
  return (hosts.length ? "var __hosts=[];" : "") + scoped.join("");
}

export function withFacts(facts: BoxFacts, runtime: string, hosts: readonly string[] = []): string {
  return `var __facts=${JSON.stringify(facts)};${joinRuntime(runtime, hosts)}\n`;
}

/** What a hook's runtime would see if it stood in the entry itself. */
const ENTRY_SCOPE = "require,module,__filename,__dirname,__facts,__load,__extras";

/**
 * One host's hook runtime as a file that all its entries run, and the code with which the entry `from` does so. It
 * is run as a script, which takes a fifth of a millisecond where `require` takes over one.
 */
export function sharedRuntime(host: string, runtime: string, from: string): { file: BoxFile; call: string } {
  const file = textFile(`lib/hostpack/hook-runtime-${host}.cjs`, `(function(${ENTRY_SCOPE}){${runtime}})\n`);
  const located = `__dirname+${JSON.stringify(`/${path.posix.join(toRoot(from), file.path)}`)}`;
  const call = `require("node:vm").runInThisContext(require("node:fs").readFileSync(${located},"utf8"))(${ENTRY_SCOPE})`;
  return { file, call };
}

/** Code for the program `file`: a function that loads another file of the box only when it is called. */
function lazyLoader(name: string, file: string, target: string): string {
  return `function ${name}(){return require(${JSON.stringify(`./${path.posix.join(toRoot(file), target)}`)})}`;
}

export const HOOK_EXTRAS = "lib/hostpack/hook-extras.cjs";

/** The function through which the runtime in `file` loads the rest of itself. */
export function extrasLoader(file: string): string {
  return lazyLoader("__extras", file, HOOK_EXTRAS);
}

const SHELL_PARSER = "lib/hostpack/shell-parser.cjs";

/** What the programs of one box or server load when they run, and the packages whose code is in that. */
export async function sharedCode(
  programs: readonly Program[],
): Promise<{ files: BoxFile[]; packages: LicensedPackage[] }> {
  if (!programs.some(({ parsesShell }) => parsesShell)) return { files: [], packages: [] };
  const packages = JSON.parse(await shipped("shell-packages"));
  return { files: [textFile(SHELL_PARSER, await shipped("shell-parser"))], packages };
}

/** The program's own file, between `before` and `after`, and the table that names the author's lines in a crash. */
export function programFiles(
  file: string,
  program: Program,
  source: string | undefined,
  before = "",
  after = "",
): BoxFile[] {
  const offset = before.split("\n").length - 1;
  const lines = program.lines.map(([line, ...rest]) => [line + offset, ...rest]);
  const loader = program.parsesShell ? `${lazyLoader("__shellParser", file, SHELL_PARSER)}\n` : "";
  return [
    textFile(file, before + program.code + after + loader, source),
    textFile(file.replace(/\.[cm]js$/, ".lines.json"), JSON.stringify(lines)),
  ];
}

function moduleBeside(file: string): { file: string; specifier: string } {
  const moduleFile = file.replace(/\.cjs$/, ".mjs");
  return { file: moduleFile, specifier: JSON.stringify(`./${encodeURIComponent(path.posix.basename(moduleFile))}`) };
}

/**
 * The runtime comes first and calls `__load` when it is ready, so that the host gets an answer even if the module
 * throws.
 */
export function linkHook(file: string, head: string, program: Program, source: string): BoxFile[] {
  // A record's hooks share one program, and the runtime asks for one by its name.
  const pick = (module: string): string => `{default:${module}.default[__hook]}`;
  if (program.format === "cjs") {
    const end = program.isRecord ? `;Object.assign(__exports,${pick("__exports")})}\n` : "}\n";
    return programFiles(file, program, source, `${head}function __load(__exports,__hook){\n`, end);
  }
  const picked = program.isRecord ? `.then(all=>(${pick("all")}))` : "";
  const beside = moduleBeside(file);
  return [
    textFile(file, `${head}function __load(e,__hook){return import(${beside.specifier})${picked}}\n`, source),
    ...programFiles(beside.file, program, source),
  ];
}

/**
 * Several hooks behind one runtime. Each keeps a file of its own, which is read only for a call that the hook wants.
 * Started by hand, that file runs its hook alone.
 */
export function linkHooks(
  file: string,
  head: string,
  hooks: readonly { name: string; program: Program; source: string }[],
): BoxFile[] {
  const entry = JSON.stringify(`./${path.posix.basename(file)}`);
  return [
    textFile(file, `${head}function __load(e,hook){return require("./"+hook+".cjs").load(e,hook)}\n`),
    ...hooks.flatMap(({ name, program, source }) => {
      const alone = `globalThis.__hostpackOnly=${JSON.stringify(name)},require(${entry})`;
      const own = `exports.load=__load;if(!globalThis.__hostpack)${alone};\n`;
      return linkHook(path.posix.join(file, "..", `${name}.cjs`), own, program, source);
    }),
  ];
}

export function linkScript(file: string, head: string, program: Program, source: string): BoxFile[] {
  if (program.format === "cjs") return programFiles(file, program, source, `${head}(function(){\n`, "})();\n");
  const beside = moduleBeside(file);
  // A script may compare argv[1] with its own URL, to learn whether it is the main one.
  const start = `process.argv[1]=__filename.slice(0,-3)+"mjs";import(${beside.specifier});\n`;
  return [textFile(file, head + start, source), ...programFiles(beside.file, program, source)];
}
