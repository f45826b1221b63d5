import { doctor } from "../../install/doctor";
import { targetOptions } from "../../install/flags";
import { printHealth } from "../../install/report";
import type { Run } from "../command";
import { printJson } from "../output";

export const run: Run = async (invocation) => {
  const result = await doctor(targetOptions(invocation));
  if (invocation.flag("json")) printJson(result);
  else printHealth(result);
  return result.ok ? 0 : 1;
};
