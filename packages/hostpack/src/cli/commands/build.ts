import { applyPlan, planBuild } from "@hostpack/compiler";
import type { BoxName } from "@hostpack/core";
import { printBuildReport } from "../build-report";
import type { Run } from "../command";
import { requireKnown } from "../known-names";
import { printJson } from "../output";

export const run: Run = async ({ positionals: [dir], flag, value, values }) => {
  const boxes = values("box") as BoxName[] | undefined;
  const plan = await planBuild({ dir, boxes });
  requireKnown("box", boxes, plan);
  const result = applyPlan(plan, value("out"));
  if (flag("json")) printJson(result);
  else printBuildReport(result, plan.hosts);
  return result.ok ? 0 : 1;
};
