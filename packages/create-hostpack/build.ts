// This package carries its own hostpack. As a dependency, hostpack would be looked up in the registry.
import fs from "node:fs";
import { writeNewFiles } from "../hostpack/src/scaffold/files";
import { packageFiles } from "../hostpack/src/scaffold/own-package";

fs.rmSync("dist", { recursive: true, force: true });
// The copy is only ever run, so it needs none of the manifest's `exports`, which are void in a nested folder.
writeNewFiles("dist/hostpack", [
  { path: "package.json", data: '{ "type": "module" }\n' },
  ...packageFiles("../hostpack").filter((file) => file.path !== "package.json"),
]);
