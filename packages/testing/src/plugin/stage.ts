import { chmodSync, mkdirSync, mkdtempSync, realpathSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { delimiter, dirname, join } from "node:path";
import type { BuildPlan, PlannedBox } from "@hostpack/compiler";
import { incompleteAdapter } from "@hostpack/compiler";
import { BACKGROUND_FLAG, type BoxName, type Environment, type Plugin } from "@hostpack/core";
import type { Host } from "@hostpack/host-kit";
import type { HostSimulator, Installation, Start } from "@hostpack/host-kit/testing";
import { cleanUpOnExit, killGroup } from "@hostpack/programs";
import { trackBackground } from "../host/background";
import { writeFiles } from "../host/files";
import { killStrays } from "../host/processes";
import { PluginTestError } from "./errors";
import type { TestPluginOptions } from "./types";

const IS_WINDOWS = process.platform === "win32";

/** Loaded before a bundle. It picks the hook to run, and writes down what each answered, which a host's codec may drop. */
const OBSERVER = `globalThis.__hostpackOnly = process.env.HOSTPACK_OBSERVED_HOOK;
globalThis.__hostpackObserve = (outcomes) => process.argv.includes("${BACKGROUND_FLAG}") ||
  require("node:fs").appendFileSync(process.env.HOSTPACK_OBSERVED, JSON.stringify(outcomes) + "\\n");`;

/** One box, laid out in a throwaway home as its host would install it. */
export interface Stage extends Installation {
  host: Host;
  simulator: HostSimulator;
  layout: NonNullable<HostSimulator["boxes"][BoxName]>;
  planned: PlannedBox;
  home: string;
  /** For the kit's own files. */
  scratch: string;
  user: Environment;
  transcript: TestPluginOptions["transcript"];
  groups: Set<number>;
  isDisposed: boolean;
  dispose(): void;
}

function pickBox(plan: BuildPlan, host: Host, options: TestPluginOptions): [Plugin, PlannedBox] {
  const { plugins } = plan;
  const planned = plugins.find(({ plugin }) =>
    options.plugin ? plugin.name === options.plugin : plugins.length === 1,
  );
  if (!planned)
    throw new PluginTestError(`Set \`plugin\` to one of: ${plugins.map(({ plugin }) => plugin.name).join(", ")}.`);
  const { box: name = host.box } = options;
  if (!host.boxes.includes(name)) throw new PluginTestError(`${host.title} does not read the ${name} box.`);
  const box = planned.boxes.find((each) => each.name === name);
  if (!box) throw new PluginTestError(`${planned.plugin.name} has no ${name} box. Add it to boxes in the config.`);
  return [planned.plugin, box];
}

function checkSettings({ name, settings }: Plugin, given: TestPluginOptions["settings"] = {}): Record<string, string> {
  const unknown = Object.keys(given).find((key) => !Object.hasOwn(settings, key));
  if (unknown)
    throw new PluginTestError(
      `${name} has no setting "${unknown}". It has: ${Object.keys(settings).join(", ") || "none"}.`,
    );
  return Object.fromEntries(Object.entries(given).map(([key, value]) => [key, String(value)]));
}

export function userEnvironment(home: string, temp: string): Environment {
  const { SystemRoot, PATHEXT, PATH = "" } = process.env;
  return {
    PATH: dirname(process.execPath) + delimiter + PATH,
    HOME: home,
    TMPDIR: temp,
    LANG: "C.UTF-8",
    ...(IS_WINDOWS && { USERPROFILE: home, TEMP: temp, TMP: temp, SystemRoot, PATHEXT }),
  };
}

export async function openStage(plan: BuildPlan, host: Host, options: TestPluginOptions): Promise<Stage> {
  const simulator = (await host.adapter.testing?.())?.simulator;
  if (!simulator)
    throw new PluginTestError(incompleteAdapter(host, "simulator", "testPlugin cannot stand in for it").message);
  const [plugin, box] = pickBox(plan, host, options);
  const settings = checkSettings(plugin, options.settings);
  const scratch = realpathSync(mkdtempSync(join(tmpdir(), "hostpack-")));
  // A space and an accent in the path break most hand-made hook commands.
  const [home, project, temp] = [join(scratch, "my home é"), join(scratch, "project"), join(scratch, "tmp")];
  const folders = simulator.folders(plugin, box.name);
  const stage: Stage = {
    ...{ host, simulator, plugin, settings, home, project, scratch },
    box: box.name,
    planned: box,
    layout: simulator.boxes[box.name] as Stage["layout"],
    root: join(home, folders.root),
    data: join(home, folders.data),
    user: { ...userEnvironment(home, temp), ...options.env },
    transcript: options.transcript,
    groups: new Set(),
    isDisposed: false,
    dispose(): void {
      stage.isDisposed = true;
      cancelCleanUp();
      stage.groups.forEach(killGroup);
      killStrays(home);
      rmSync(scratch, { recursive: true, force: true, maxRetries: 5 });
    },
  };
  const cancelCleanUp = cleanUpOnExit(stage.dispose);
  for (const folder of [project, temp, stage.data]) mkdirSync(folder, { recursive: true });
  writeFiles(scratch, { "observer.cjs": OBSERVER });
  writeFiles(stage.root, Object.fromEntries(box.files.map(({ path, data }) => [path, data])));
  for (const { path } of box.files.filter(({ executable }) => executable)) chmodSync(join(stage.root, path), 0o755);
  writeFiles(project, options.files ?? {});
  if (stage.layout.settingsInFile && options.settings)
    writeFiles(stage.data, { "settings.json": JSON.stringify(options.settings) });
  return stage;
}

export function programOf({ command, args }: Start, shell = "/bin/sh"): { program: string; args: string[] } {
  if (args) return { program: command, args };
  return IS_WINDOWS
    ? { program: "powershell.exe", args: ["-NoProfile", "-Command", command] }
    : { program: shell, args: ["-c", command] };
}

/** The program and arguments for a start. With `observed`, a bundle writes its answers to that file. */
export function commandLine(
  { scratch, home }: Stage,
  start: Start,
  observed?: string,
): { program: string; args: string[]; env: Record<string, string> } {
  const observing = observed && {
    ...trackBackground(home),
    HOSTPACK_OBSERVED: observed,
    NODE_OPTIONS: `${start.env.NODE_OPTIONS ?? ""} --require ${JSON.stringify(join(scratch, "observer.cjs"))}`,
  };
  return { ...programOf(start), env: { ...start.env, ...observing } as Record<string, string> };
}
