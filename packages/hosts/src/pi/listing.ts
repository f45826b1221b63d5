import fs from "node:fs";
import os from "node:os";
import path from "node:path";
import { stripVTControlCharacters } from "node:util";
import type { ListedPlugin } from "@hostpack/host-kit";
import { readJson } from "@hostpack/text";
import { MANIFEST } from "./layout";

function manifestIn(folder: string): { name?: unknown; version?: unknown } {
  const file = path.join(folder, MANIFEST);
  try {
    return Object(readJson(fs.readFileSync(file), file));
  } catch {
    // Pi takes a folder that has none, and a single file.
    return {};
  }
}

function packagesIn(section: string, scope: string | undefined): ListedPlugin[] {
  return [...section.matchAll(/^ {2}(\S.*?)(?: \(filtered\))?$(?:\n {4}(.+))?/gm)].map(([, written = "", folder]) => {
    const { name = path.basename(folder ?? written), version = "" } = folder ? manifestIn(folder) : {};
    const isRemote = /^(npm:|git:|\w+:\/\/)/.test(written);
    return {
      ...{ name: String(name), version: String(version), marketplace: "", enabled: true, folder, scope },
      // A folder is written relative to the settings file.
      source: isRemote ? written : (folder ?? path.resolve(configFolder(), written)),
      errors: folder ? [] : ["Its folder is missing."],
    };
  });
}

function configFolder(): string {
  return process.env.PI_CODING_AGENT_DIR || path.join(os.homedir(), ".pi/agent");
}

/** Reads what `pi list` prints in 1.10.0: each package's source, and under it the folder if that exists. */
export function readListing(stdout: string): ListedPlugin[] {
  const [user = "", project = ""] = stripVTControlCharacters(stdout)
    .replaceAll("\r", "")
    .split(/^Project packages:$/m);
  return [...packagesIn(user, undefined), ...packagesIn(project, "this project")];
}
