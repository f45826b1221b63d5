import fs from "node:fs";
import path from "node:path";
import type { BuildOptions } from "esbuild";
import { isInside } from "../source/paths";
import { findWorkspaceRoot } from "../source/workspace-root";

function configsFrom(folder: string): string[] {
  const here = ["tsconfig.json", "jsconfig.json"].map((name) => path.join(folder, name)).filter(fs.existsSync);
  return path.dirname(folder) === folder ? here : [...here, ...configsFrom(path.dirname(folder))];
}

/** esbuild looks for a tsconfig all the way up, where one that is not the project's would change the built bytes. */
export function projectTsconfig(dir: string): Pick<BuildOptions, "tsconfig" | "tsconfigRaw"> {
  const root = findWorkspaceRoot(dir);
  const [nearestToRoot] = configsFrom(root);
  // Its search ends inside the project, or finds nothing.
  if (!nearestToRoot || isInside(root, nearestToRoot)) return {};
  const own = configsFrom(dir).find((file) => isInside(root, file));
  return own ? { tsconfig: own } : { tsconfigRaw: "{}" };
}
