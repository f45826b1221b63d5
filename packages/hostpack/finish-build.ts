// Runs after tsup, and adds to the package what is not compiled from src/.
import fs from "node:fs";
import { distinctPackages, NOTICES_FILE, noticesText, packagesOf } from "@hostpack/compiler";
import { everyUse, formName } from "@hostpack/compiler/features";
import { bundleShipped, SHIPPED_NAMES } from "@hostpack/compiler/shipped-sources";
import { copyDocs } from "./copy-docs";

fs.mkdirSync("dist/shipped", { recursive: true });
for (const name of SHIPPED_NAMES) {
  for (const use of everyUse(name))
    fs.writeFileSync(`dist/shipped/${formName(name, use)}.js`, await bundleShipped(name, use));
}

const METAFILE = "dist/metafile-esm.json";
const bundled = Object.keys(JSON.parse(fs.readFileSync(METAFILE, "utf8")).inputs);
// The evaluator holds this one, and tsup never sees it.
bundled.push("../compiler/node_modules/zod-to-json-schema/package.json");
const inHttpServer = JSON.parse(fs.readFileSync("dist/shipped/http-packages.js", "utf8"));
fs.writeFileSync(`dist/${NOTICES_FILE}`, noticesText(distinctPackages([...packagesOf(".", bundled), ...inHttpServer])));
fs.rmSync(METAFILE);

fs.rmSync("dist/templates", { recursive: true, force: true });
fs.cpSync("../../templates", "dist/templates", { recursive: true });
copyDocs("../..", "docs");

fs.copyFileSync("types/text-imports.d.ts", "dist/text-imports.d.ts");
if (fs.existsSync("dist/index.d.ts")) {
  fs.writeFileSync(
    "dist/index.d.ts",
    `/// <reference path="./text-imports.d.ts" />\n${fs.readFileSync("dist/index.d.ts", "utf8")}`,
  );
}

// A built-in host's descriptor adds itself to `HostRegistry`, which `hostpack/host` exports.
for (const file of fs.readdirSync("dist").filter((name) => name.endsWith(".d.ts"))) {
  const types = fs.readFileSync(`dist/${file}`, "utf8");
  fs.writeFileSync(
    `dist/${file}`,
    types.replace('declare module "@hostpack/core"', 'import "./host.js";\ndeclare module "./host.js"'),
  );
}
