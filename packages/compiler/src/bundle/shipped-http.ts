import fs from "node:fs";
import path from "node:path";
import { fileURLToPath } from "node:url";
import { type BuildResult, build } from "esbuild";
import { distinctPackages, type LicensedPackage, packagesOf } from "./packages";

/** The HTTP server's two entries, and as JSON the packages whose code is in the handler. */
export const HTTP_NAMES = ["http-handler", "http-node", "http-packages"] as const;

const COMPILER = fileURLToPath(new URL("../../", import.meta.url));

function bundleEntry(name: string): Promise<BuildResult<{ write: false; metafile: true }>> {
  return build({
    entryPoints: [`src/entries/${name}.ts`],
    absWorkingDir: COMPILER,
    alias: { "@modelcontextprotocol/server/_shims": "@hostpack/runtime/http/sdk-shims" },
    format: "esm",
    minify: true,
    bundle: true,
    write: false,
    metafile: true,
    platform: "node",
    mainFields: ["module", "main"],
    target: "node20",
    legalComments: "none",
    logLevel: "silent",
  });
}

/** The SDK's own build has copied packages into its files. We install the same versions, for their licences. */
function packagesInside(file: string): LicensedPackage[] {
  const regions = fs.readFileSync(path.join(COMPILER, file), "utf8").matchAll(/#region .*\/\.pnpm\/(.+?)@([\d.]+)/g);
  return [...regions].map(([, folder = "", version]) => {
    const manifest = `node_modules/${folder.replace("+", "/")}/package.json`;
    const [found] = fs.existsSync(path.join(COMPILER, manifest)) ? packagesOf(COMPILER, [manifest]) : [];
    if (found && found.version === version) return found;
    throw new Error(`${file} holds ${folder} ${version}. Add that to the compiler's devDependencies for its licence.`);
  });
}

export async function bundleHttp(name: (typeof HTTP_NAMES)[number]): Promise<string> {
  if (name !== "http-packages") return (await bundleEntry(name)).outputFiles[0]?.text ?? "";
  const { inputs = {} } = Object.values((await bundleEntry("http-handler")).metafile.outputs)[0] ?? {};
  const used = Object.keys(inputs).filter((input) => inputs[input]?.bytesInOutput && input.includes("node_modules"));
  return JSON.stringify(distinctPackages([...packagesOf(COMPILER, used), ...used.flatMap(packagesInside)]));
}
