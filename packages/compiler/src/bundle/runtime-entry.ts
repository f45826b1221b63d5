import path from "node:path";
import type { ReadField } from "@hostpack/core";
import type { HostAdapter } from "@hostpack/host-kit";

/** What of an adapter ships in boxes: the exports of its `runtime`, and its `entry`. */
export type RuntimeExport = "codec" | "server" | "bridge" | ReadField | "entry";

/**
 * The source from which one of them is bundled, for an adapter in `folder`. An export of the runtime hands itself to
 * the hook runner or the server, which are bundled apart.
 */
export function runtimeEntry(folder: string, { runtime, entry = "" }: HostAdapter, wanted: RuntimeExport): string {
  const file = JSON.stringify(path.resolve(folder, wanted === "entry" ? entry : runtime));
  return wanted === "entry"
    ? `export { default } from ${file};`
    : `import { ${wanted} } from ${file}; __hosts.push(${wanted});`;
}
