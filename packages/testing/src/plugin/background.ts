import { existsSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { LOG_FILES, type LogEntry } from "@hostpack/core";
import { backgroundEnded } from "../host/background";
import { PluginTestError } from "./errors";
import type { Stage } from "./stage";
import type { FireOptions } from "./types";

function loggedFailures({ data, plugin }: Stage): string[] {
  const sources = plugin.hooks.filter(({ background }) => background).map(({ name }) => `hook ${name}`);
  return LOG_FILES.map((name) => join(data, name))
    .filter(existsSync)
    .flatMap((file) => readFileSync(file, "utf8").split("\n").filter(Boolean))
    .map((line): LogEntry => JSON.parse(line))
    .filter(({ level, source }) => level === "error" && sources.includes(source))
    .map(({ text }) => text);
}

/** Makes `waitForBackground`, which tells of each failure once. */
export function backgroundWaiter(stage: Stage): (options?: FireOptions) => Promise<string[]> {
  let told = 0;
  return async ({ allowFailure } = {}) => {
    await backgroundEnded(stage.home);
    const failures = loggedFailures(stage).slice(told);
    told += failures.length;
    if (failures.length && !allowFailure) throw new PluginTestError(`${failures.join("\n")} (in ${stage.host.title})`);
    return failures;
  };
}
