import { build } from "@hostpack/compiler/build";
import type { BoxName } from "@hostpack/core";
import { printBuildReport } from "../build-report";
import type { Run } from "../command";
import { printJson } from "../output";

export const run: Run = async ({ positionals: [dir], flag, value, values }) => {
  const result = await build({ dir, out: value("out"), boxes: values("box") as BoxName[] | undefined });
  if (flag("json")) printJson(result);
  else printBuildReport(result);
  return result.ok ? 0 : 1;
};
