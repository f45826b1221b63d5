import type { OfferedPart } from "@hostpack/host-kit/testing";
import { bearer, objectsIn, type SkillDetection } from "@hostpack/host-kit/testing";

/** 0.177.3 has no skill tool: a model reads the file, by its path or from inside its folder. */
function reads(call: string, { path }: OfferedPart): boolean {
  // `<plugin>/<version>/skills/<skill>`. What is above it may be quoted or shortened in any way.
  const folder = path?.split(/[\\/]/).slice(-5, -1).join("/");
  if (!folder || !call.includes("SKILL.md")) return false;
  return call
    .split(folder)
    .slice(1)
    .some((after) => !/^[\w.-]/.test(after));
}

export const codexSkillDetection: SkillDetection = {
  authorize: bearer,
  finished: /"type":\s*"response\.completed"/,
  chosenSkills: (body, offered) =>
    objectsIn(Object(body).input)
      .filter(({ type }) => type === "function_call" || type === "custom_tool_call")
      .map((call) => String(call.arguments ?? call.input).replace(/\\+(?!["\\])/g, "/"))
      .flatMap((call) => offered.filter((skill) => reads(call, skill))),
};
