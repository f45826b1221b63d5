import { parseObject } from "../../fire/shared";
import { bearer, type HostRouting, objectsIn } from "../../session/routing";

export const copilotRouting: HostRouting = {
  authorize: bearer,
  finished: /"finish_reason":\s*"(stop|tool_calls)"/,
  chosenSkills: (body, offered) =>
    objectsIn(Object(body).messages)
      .flatMap((message) => objectsIn(message.tool_calls))
      .map((call) => Object(call.function))
      .filter(({ name }) => name === "skill")
      .flatMap((call) => offered.filter(({ id }) => id === parseObject(call.arguments)?.skill)),
};
