import { mkdirSync } from "node:fs";
import { join, resolve } from "node:path";
import { type BoxFacts, HOME_DATA_FOLDER, type Running, shared } from "@hostpack/core";

/** Tells the author's code which box it runs in. `folder` is the bundle's own. */
export function startRunning(facts: BoxFacts, folder: string, hostDataDir: () => string | undefined): Running {
  const homeDataDir = (): string =>
    join((require("node:os") as typeof import("node:os")).homedir(), HOME_DATA_FOLDER, facts.plugin);
  shared.__hostpack = {
    ...facts,
    root: resolve(folder, facts.toRoot),
    host: "unknown",
    dataDir: () => hostDataDir() || homeDataDir(),
  };
  return shared.__hostpack;
}

/** Made on first use: most hooks never ask, and Codex does not make it. */
export function ensureDataDir(running: Running): string {
  const folder = running.dataDir();
  mkdirSync(folder, { recursive: true });
  return folder;
}
