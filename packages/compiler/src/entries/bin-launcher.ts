// A file with no extension is CommonJS or an ES module, as the nearest package.json says, and that may be the user's.
// This runs as either, and hands over to the real bundle.
void Promise.all([import("node:fs"), import("node:module"), import("node:path")]).then(([fs, module, path]) => {
  const self = fs.realpathSync(process.argv[1] as string);
  process.argv[1] = path.join(self, "../../lib", `${path.basename(self)}.cjs`);
  module.default.runMain();
});
