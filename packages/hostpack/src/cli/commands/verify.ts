import { type VerifiedBox, verify } from "@hostpack/release";
import type { Run } from "../command";
import { printable, printDiagnostics, printJson, styled } from "../output";

function boxLines({ plugin, version, box, branch, hash, differences }: VerifiedBox): string[] {
  const verdict = differences.length ? styled("red", "differs from") : styled("green", "matches");
  return [
    `${printable(`${plugin} ${version}, ${branch ? `branch ${branch}` : box}`)}: ${verdict} ${hash.slice(0, 19)}`,
    ...differences.map(({ kind, path }) => `  ${kind.padEnd(13)}${printable(path)}`),
  ];
}

export const run: Run = async ({ positionals: [dir], flag, value }) => {
  const result = await verify({ dir, from: value("from") });
  if (flag("json")) printJson(result);
  else {
    for (const line of result.boxes.flatMap(boxLines)) console.log(line);
    printDiagnostics(result.diagnostics);
  }
  return result.ok ? 0 : 1;
};
