// Fails when a package imports another that the architecture does not allow, or shipped code imports a library.
import fs from "node:fs";
import path from "node:path";
import { fileURLToPath } from "node:url";
import ts from "typescript";

const MAY_IMPORT: Record<string, readonly string[]> = {
  core: [],
  runtime: ["core"],
  hosts: ["core"],
  compiler: ["core", "hosts", "runtime"],
  release: ["core", "hosts", "compiler"],
  testing: ["core", "hosts", "compiler", "runtime"],
  hostpack: ["core", "runtime", "hosts", "compiler", "release", "testing"],
  "create-hostpack": ["hostpack"],
};
/** What starts with every hook or conversation. The HTTP server is not in a box, and stands on the SDK. */
const LIBRARY_FREE =
  /^(runtime\/src\/(?!http\/)|hosts\/src\/(codec\/|server-hosts|[^/]+\/(codec|server-host|tool-names|settings-source)\.ts))/;

/** Why `file`, relative to `packages/`, may not import `specifier`; nothing when it may. */
export function importProblem(file: string, specifier: string): string | undefined {
  const [owner = ""] = file.split("/");
  if (specifier.startsWith(".")) {
    return path.posix.join(file, "..", specifier).startsWith(`${owner}/`)
      ? undefined
      : "reaches into another package by path";
  }
  const target = /^(?:@hostpack\/([^/]+)|(hostpack)(?:\/|$))/.exec(specifier)?.slice(1).find(Boolean);
  if (target) return MAY_IMPORT[owner]?.includes(target) ? undefined : `is not among what ${owner} may import`;
  if (owner === "core") return "is not allowed: core has no I/O and no dependencies";
  return LIBRARY_FREE.test(file) && !specifier.startsWith("node:")
    ? "is a library, and this file ships in every box"
    : undefined;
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
