import type { ReadField } from "@hostpack/core";

export type RuntimeExport = "codec" | "server" | ReadField;

/** An entry that hands one export of a host's runtime to the hook runner or the server, which are bundled apart. */
export function runtimeEntry(file: string, wanted: RuntimeExport): string {
  return `import { ${wanted} } from ${JSON.stringify(file)}; __hosts.push(${wanted});`;
}
