import type { HostName } from "@hostpack/core";
import { type Invocation, UsageError } from "../cli/command";
import type { TargetOptions } from "./install";

const MAX_TIMEOUT_SECONDS = 86_400;

/** The flags that `dev`, `install`, `uninstall`, `doctor` and `logs` share. */
export function targetOptions({ positionals: [dir], value, values }: Invocation): TargetOptions {
  const timeout = value("timeout");
  const timeoutSeconds = timeout === undefined ? undefined : Number(timeout);
  if (timeoutSeconds !== undefined && !(timeoutSeconds > 0 && timeoutSeconds <= MAX_TIMEOUT_SECONDS))
    throw new UsageError(`--timeout takes seconds, above 0 and up to ${MAX_TIMEOUT_SECONDS}; not "${timeout}".`);
  const hosts = values("host") as HostName[] | undefined;
  return { dir, out: value("out"), plugin: value("plugin"), hosts, timeoutSeconds };
}
