import fs from "node:fs";
import path from "node:path";
import { defineConfig, type Options } from "tsup";

const libraries = { index: "src/index.ts", api: "src/api.ts", claude: "src/claude.ts", testing: "src/testing.ts" };
const privatePackages = fs.readdirSync("..").filter((name) => fs.existsSync(`../${name}/src/index.ts`));

const usePrebuilt: NonNullable<Options["esbuildPlugins"]>[number] = {
  name: "use-prebuilt",
  setup(build): void {
    build.onResolve({ filter: /\/shipped$/ }, () => ({ path: path.resolve("src/prebuilt.ts") }));
  },
};

export default defineConfig({
  entry: { ...libraries, cli: "src/cli.ts" },
  format: "esm",
  target: "node20",
  clean: true,
  metafile: true,
  removeNodeProtocol: false,
  // Everything that is not in `dependencies` is bundled: one file loads much sooner than a tree of packages.
  noExternal: [/^@hostpack\//],
  banner: {
    js: 'import { createRequire as __createRequire } from "node:module"; const require = __createRequire(import.meta.url);',
  },
  esbuildPlugins: [usePrebuilt],
  dts: process.env.HOSTPACK_SKIP_TYPES
    ? false
    : {
        entry: libraries,
        // Without these the declarations would import packages that are never published.
        compilerOptions: {
          paths: Object.fromEntries(
            privatePackages.flatMap((name) => [
              [`@hostpack/${name}`, [path.resolve(`../${name}/src/index.ts`)]],
              [`@hostpack/${name}/*`, [path.resolve(`../${name}/src/*.ts`)]],
            ]),
          ),
        },
      },
});
