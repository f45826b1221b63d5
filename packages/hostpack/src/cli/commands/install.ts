import { targetOptions } from "../../install/flags";
import { install } from "../../install/install";
import { printChanges } from "../../install/report";
import type { Run } from "../command";
import { printJson } from "../output";

export const run: Run = async (invocation) => {
  const { flag } = invocation;
  const result = await install({ ...targetOptions(invocation), dryRun: flag("dry-run"), replace: flag("replace") });
  if (flag("json")) printJson(result);
  else printChanges("install", result);
  return result.ok ? 0 : 1;
};
