import { spawnSync } from "node:child_process";
import fs from "node:fs";
import path from "node:path";
import { interleave, median, milliseconds, type Row } from "./measure";

/** What the shell and the launcher add to a hook, on a machine that has Node on its PATH. */
export async function measureLauncher(box: string, payload: string): Promise<Row[]> {
  if (process.platform === "win32") return [];
  const [{ command }] = JSON.parse(fs.readFileSync(path.join(box, "hooks/hooks.json"), "utf8")).hooks.PreToolUse[0]
    .hooks;
  const env = { PATH: path.dirname(process.execPath), CLAUDE_PLUGIN_ROOT: box };
  const time = (program: string, args: string[]) => (): number => {
    const started = performance.now();
    const { status, stderr } = spawnSync(program, args, { input: payload, env });
    if (status !== 2) throw new Error(`The guard did not deny:\n${stderr}`);
    return performance.now() - started;
  };
  const times = await interleave(201, {
    direct: time(process.execPath, [path.join(box, "hooks/guard.cjs")]),
    launched: time("/bin/sh", ["-c", command]),
  });
  const [direct, launched] = [median(times.direct), median(times.launched)];
  const seen = `${milliseconds(launched)} against ${milliseconds(direct)}`;
  return [
    { measure: "A guard through `sh` and the launcher", seen, value: launched / direct, unit: "x direct", atMost: 1.1 },
  ];
}
