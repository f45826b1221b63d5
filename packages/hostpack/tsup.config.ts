import fs from "node:fs";
import path from "node:path";
import { defineConfig, type Options } from "tsup";

/** The source of each entry in `exports`. A host that authors import keeps its entry in its own folder. */
const libraries: Record<string, string> = Object.fromEntries(
  Object.keys(JSON.parse(fs.readFileSync("package.json", "utf8")).exports)
    .filter((entry) => entry !== "./package.json")
    .map((entry) => entry.slice(2) || "index")
    .map((name) => [name, fs.existsSync(`src/${name}.ts`) ? `src/${name}.ts` : `../hosts/src/${name}/descriptor.ts`]),
);

/** The source file behind each entry point of the private packages. */
const privateEntries = fs.readdirSync("..").flatMap((folder) => {
  const { name, exports, private: isPrivate } = JSON.parse(fs.readFileSync(`../${folder}/package.json`, "utf8"));
  return Object.entries<string>(isPrivate ? exports : {}).map(([entry, file]) => [
    name + entry.slice(1),
    [path.resolve("..", folder, file)],
  ]);
});

const usePrebuilt: NonNullable<Options["esbuildPlugins"]>[number] = {
  name: "use-prebuilt",
  setup(build): void {
    build.onResolve({ filter: /\/shipped$/ }, () => ({ path: path.resolve("src/prebuilt.ts") }));
  },
};

/** A chunk that all commands share holds what any of them needs, so `build` would spend a fifth of its time loading it. */
const buildCommandApart: NonNullable<Options["esbuildPlugins"]>[number] = {
  name: "build-command-apart",
  setup(build): void {
    build.onResolve({ filter: /^\.\/commands\/build$/ }, () => ({ path: "./build-command.js", external: true }));
  },
};

/** A build calls none of an adapter's lazy parts. Bundled, they would still add to the code that it shares with them. */
const withoutLazyAdapterParts: NonNullable<Options["esbuildPlugins"]>[number] = {
  name: "without-lazy-adapter-parts",
  setup(build): void {
    build.onResolve({ filter: /^\.\/(read\/index|install|testing\/index)$/ }, ({ kind }) =>
      kind === "dynamic-import" ? { external: true } : undefined,
    );
  },
};

const common: Options = {
  format: "esm",
  target: "node20",
  removeNodeProtocol: false,
  // Everything that is not in `dependencies` is bundled: one file loads much sooner than a tree of packages.
  noExternal: [/^@hostpack\//],
  banner: {
    js: 'import { createRequire as __createRequire } from "node:module"; const require = __createRequire(import.meta.url);',
  },
};

// Not tsup's `clean`, since the two builds below run at once.
fs.rmSync("dist", { recursive: true, force: true });

export default defineConfig([
  {
    ...common,
    entry: { ...libraries, cli: "src/cli.ts", "plugin-hosts": "src/plugin-hosts/answer.ts" },
    metafile: true,
    esbuildPlugins: [usePrebuilt, buildCommandApart],
    dts: process.env.HOSTPACK_SKIP_TYPES
      ? false
      : {
          entry: libraries,
          // Without these the declarations would import packages that are never published.
          compilerOptions: {
            paths: Object.fromEntries(privateEntries),
          },
        },
  },
  {
    ...common,
    entry: { "build-command": "src/cli/commands/build.ts" },
    minifyWhitespace: true,
    minifySyntax: true,
    esbuildPlugins: [usePrebuilt, withoutLazyAdapterParts],
  },
]);
