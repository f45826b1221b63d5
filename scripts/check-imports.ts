// Fails when a package imports another that the architecture does not allow, shared code imports a host's folder,
// or shipped code imports a library.
import fs from "node:fs";
import path from "node:path";
import { fileURLToPath } from "node:url";
import ts from "typescript";

const MAY_IMPORT: Record<string, readonly string[]> = {
  core: [],
  runtime: ["core"],
  shell: [],
  text: ["core"],
  programs: [],
  "host-kit": ["core", "text"],
  hosts: ["core", "text", "host-kit"],
  compiler: ["core", "text", "host-kit", "hosts", "runtime", "shell"],
  release: ["core", "text", "host-kit", "compiler"],
  testing: ["core", "text", "programs", "host-kit", "compiler"],
  hostpack: ["core", "runtime", "text", "programs", "host-kit", "hosts", "compiler", "release", "shell", "testing"],
  "create-hostpack": ["hostpack"],
};
/** What starts with every hook or conversation. The HTTP server is not in a box, and stands on the SDK. */
const SHIPPED =
  /^(runtime\/src\/(?!http\/)|host-kit\/src\/runtime\/|hosts\/src\/[^/]+\/(runtime|tool-call|guests|tool-names|settings-source)\.ts)/;
const MAY_SHIP = /^(node:|@hostpack\/(core|host-kit\/runtime)$)/;
const HOST_FOLDER = /^hosts\/src\/[^/]+\//;
/** The list of built-in hosts, and the types of the three that need no import. */
const HOST_LISTS = ["hosts/src/index.ts", "hosts/src/default-types.ts"];

/** Why `file`, relative to `packages/`, may not import `specifier`; nothing when it may. */
export function importProblem(file: string, specifier: string): string | undefined {
  const [owner = ""] = file.split("/");
  if (specifier.startsWith(".")) {
    const reached = path.posix.join(file, "..", specifier);
    if (!reached.startsWith(`${owner}/`)) return "reaches into another package by path";
    const isShared = !HOST_FOLDER.test(file) && !HOST_LISTS.includes(file);
    return isShared && HOST_FOLDER.test(reached) ? "is a host's folder, which shared code may not import" : undefined;
  }
  if (/^@hostpack\/hosts\/./.test(specifier)) return "is a host's folder, which shared code may not import";
  if (SHIPPED.test(file) && !MAY_SHIP.test(specifier)) return "is not allowed in a file that ships in every box";
  const target = /^(?:@hostpack\/([^/]+)|(hostpack)(?:\/|$))/.exec(specifier)?.slice(1).find(Boolean);
  if (target) return MAY_IMPORT[owner]?.includes(target) ? undefined : `is not among what ${owner} may import`;
  return owner === "core" ? "is not allowed: core has no I/O and no dependencies" : undefined;
}

function problemsIn(packages: string): string[] {
  const sources = fs
    .readdirSync(packages)
    .flatMap((name) =>
      ["src", "bin"]
        .filter((folder) => fs.existsSync(path.join(packages, name, folder)))
        .flatMap((folder) =>
          fs
            .readdirSync(path.join(packages, name, folder), { recursive: true, encoding: "utf8" })
            .map((file) => `${name}/${folder}/${file.replaceAll("\\", "/")}`),
        ),
    );
  return sources
    .filter((file) => /\.[jt]s$/.test(file))
    .flatMap((file) =>
      ts
        .preProcessFile(fs.readFileSync(path.join(packages, file), "utf8"), true, true)
        .importedFiles.flatMap(({ fileName }) => {
          const problem = importProblem(file, fileName);
          return problem ? [`packages/${file}: "${fileName}" ${problem}.`] : [];
        }),
    );
}

if (process.argv[1] === fileURLToPath(import.meta.url)) {
  const problems = problemsIn(fileURLToPath(new URL("../packages", import.meta.url)));
  console.log(problems.join("\n") || "Every import is allowed.");
  process.exitCode = problems.length ? 1 : 0;
}
