import { existsSync } from "node:fs";
import { delimiter, join } from "node:path";
import { type Browser, chromium } from "playwright-core";

/** Starts the Chromium that `HOSTPACK_CHROMIUM_BIN` names, or else the one on PATH. */
export function launchChromium(): Promise<Browser> {
  const onPath = (process.env.PATH ?? "")
    .split(delimiter)
    .flatMap((folder) => ["chromium", "chromium-browser"].map((name) => join(folder, name)));
  const executablePath = process.env.HOSTPACK_CHROMIUM_BIN || onPath.find((path) => existsSync(path));
  if (!executablePath) throw new Error("There is no chromium on PATH. Install it, or set HOSTPACK_CHROMIUM_BIN.");
  return chromium.launch({ executablePath, args: ["--disable-gpu", "--disable-quic"] });
}
