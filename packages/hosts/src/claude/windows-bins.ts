import type { Bin } from "@hostpack/core";
import type { Packing } from "@hostpack/host-kit";

/** It runs the file that has its own name without the extension. */
export const WINDOWS_SHIM = '@node.exe "%~dpn0" %*\n';

function runsOnNode({ verbatim }: Bin): boolean {
  return !verbatim || /^#!.*\bnode\b/.test(Buffer.from(verbatim.data.subarray(0, 256)).toString());
}

/** The host puts bin/ on PATH. Without Git Bash its shell is PowerShell, which runs no file that lacks an extension. */
export function addWindowsShims(bins: Bin[], packing: Packing): void {
  const { publicFiles, nativeFiles } = packing.plugin;
  const own = [...bins.flatMap(({ verbatim }) => verbatim ?? []), ...publicFiles, ...(nativeFiles.claude ?? [])];
  for (const { name } of bins.filter(runsOnNode)) {
    const shim = `bin/${name}.cmd`;
    if (!own.some(({ path }) => path.toLowerCase() === shim.toLowerCase())) packing.addText(shim, WINDOWS_SHIM);
  }
}
