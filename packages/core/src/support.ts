import type { PartKind } from "./model";
import type { HostName } from "./names";

/**
 * How a host supports something: natively, through a substitute that `detail` describes, or not at all.
 * @example if (support.level === "unsupported") console.log(support.detail);
 */
export type Support = { level: "native"; detail?: string } | { level: "emulated" | "unsupported"; detail: string };

export const NATIVE: Support = { level: "native" };

/** Native, with a difference that the author should know. */
export function nativeBut(detail: string): Support {
  return { level: "native", detail };
}

export function emulated(how: string): Support {
  return { level: "emulated", detail: how };
}

export function unsupported(why: string): Support {
  return { level: "unsupported", detail: why };
}

/**
 * How one host supports one part, or one option of it, from one box.
 * @example box.support.filter(({ level }) => level !== "native")
 */
export type SupportEntry = Support & {
  host: HostName;
  kind: PartKind | "server" | "settings" | "state" | "plugin";
  name: string;
  /** Absent when the entry is about the part as a whole. */
  option?: string;
};
