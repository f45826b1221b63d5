import { release } from "../../release";
import type { Run } from "../command";
import { printJson } from "../output";
import { printReleaseReport } from "../release-report";

export const run: Run = async ({ positionals: [dir], flag, value, values }) => {
  const result = await release({
    dir,
    plugin: values("plugin"),
    to: value("to"),
    dryRun: flag("dry-run"),
    push: flag("push"),
    allowSmallBump: flag("allow-small-bump"),
  });
  if (flag("json")) printJson(result);
  else printReleaseReport(result, flag("push"));
  return result.ok ? 0 : 1;
};
