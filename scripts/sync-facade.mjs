// An install from git reads the root package.json, so that file repeats the public package's. This brings it up to date.
import { readFileSync, writeFileSync } from "node:fs";
import { fileURLToPath } from "node:url";

const FOLDER = "packages/hostpack";
/** npm packs these from a package's own folder without being told. */
const ALWAYS_PACKED = ["package.json", "README.md", "LICENSE"];

/**
 * The fields that the root must have, with their paths leading into the public package.
 * @param {Record<string, unknown> & { files: string[] }} manifest The public package's.
 * @returns {Record<string, unknown>}
 */
export function facadeFields({ name, version, description, license, type, engines, dependencies, ...manifest }) {
  const paths = JSON.parse(JSON.stringify({ bin: manifest.bin, exports: manifest.exports }), (_, value) =>
    typeof value === "string" && value !== "./package.json" ? value.replace("./", `./${FOLDER}/`) : value,
  );
  const files = [...manifest.files, ...ALWAYS_PACKED].map((file) => `${FOLDER}/${file}`);
  return { name, version, description, license, type, engines, dependencies, ...paths, files };
}

if (process.argv[1] === fileURLToPath(import.meta.url)) {
  const [root, inner] = [".", FOLDER].map((dir) => JSON.parse(readFileSync(`${dir}/package.json`, "utf8")));
  writeFileSync("package.json", `${JSON.stringify({ ...root, ...facadeFields(inner) }, null, 2)}\n`);
}
