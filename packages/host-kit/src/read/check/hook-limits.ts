import type { FoundHook } from "../model";
import { atMember, type Place, type Report } from "./report";

/** For a host that counts `key` in seconds. Nobody means a hook to hold the agent for a quarter of an hour. */
export function checkTimeoutInSeconds(
  hook: FoundHook,
  host: string,
  report: Report,
  key = "timeout",
  place: Place = atMember(hook, key),
): void {
  const seconds = hook.value[key];
  if (typeof seconds !== "number" || (seconds <= 3600 && seconds % 1000 !== 0) || seconds <= 0) return;
  const [amount, unit] = seconds > 7200 ? [seconds / 3600, "hours"] : [seconds / 60, "minutes"];
  const span = `${Number.isInteger(amount) ? "" : "over "}${Math.floor(amount)} ${unit}`;
  report.warning(
    "option-doubtful",
    `"${key}" is in seconds, and ${seconds} is ${span}: a stuck hook would hold ${host} for that long.`,
    `If you meant milliseconds, write ${Math.ceil(seconds / 1000)}.`,
    place,
  );
}
