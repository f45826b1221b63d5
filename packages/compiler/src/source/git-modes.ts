import { spawnSync } from "node:child_process";
import path from "node:path";

/** Whether git's index marks each tracked file under `folder` as executable, by absolute path. Empty outside git. */
export function readGitModes(folder: string): Map<string, boolean> {
  const { stdout } = spawnSync("git", ["ls-files", "--stage", "-z"], {
    cwd: folder,
    encoding: "utf8",
    maxBuffer: 2 ** 28,
  });
  const entries = (stdout ?? "").split("\0").filter(Boolean);
  return new Map(
    entries.map((entry) => [path.join(folder, entry.slice(entry.indexOf("\t") + 1)), entry.startsWith("100755")]),
  );
}
