import { bearer, objectsIn, parseObject, type SkillDetection } from "@hostpack/host-kit/testing";

export const copilotSkillDetection: SkillDetection = {
  authorize: bearer,
  finished: /"finish_reason":\s*"(stop|tool_calls)"/,
  chosenSkills: (body, offered) =>
    objectsIn(Object(body).messages)
      .flatMap((message) => objectsIn(message.tool_calls))
      .map((call) => Object(call.function))
      .filter(({ name }) => name === "skill")
      .flatMap((call) => offered.filter(({ id }) => id === parseObject(call.arguments)?.skill)),
};
