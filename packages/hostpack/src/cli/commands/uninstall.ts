import { targetOptions } from "../../install/flags";
import { printChanges } from "../../install/report";
import { uninstall } from "../../install/uninstall";
import type { Run } from "../command";
import { printJson } from "../output";

export const run: Run = async (invocation) => {
  const { flag } = invocation;
  const result = await uninstall({ ...targetOptions(invocation), dryRun: flag("dry-run") });
  if (flag("json")) printJson(result);
  else printChanges("uninstall", result);
  return result.ok ? 0 : 1;
};
