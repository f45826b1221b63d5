import fs from "node:fs";
import path from "node:path";
import { SHIPPED_HOSTS } from "../../packages/compiler/src/hosts";
import { config, makeProject, REPOSITORY, tempFolder } from "./project";

/** The parts of lab-kit, in a plugin that builds every box that hostpack has. */
export function labKitForAll(): string {
  const dir = tempFolder();
  for (const folder of ["agents", "bin", "commands", "hooks", "skills", "tools"])
    fs.cpSync(path.join(REPOSITORY, "examples/lab-kit", folder), path.join(dir, folder), { recursive: true });
  const boxes = JSON.stringify(SHIPPED_HOSTS.all.map(({ name, box }) => ({ name, box })));
  return makeProject({ "hostpack.config.ts": config(`boxes: ${boxes}`) }, dir);
}
