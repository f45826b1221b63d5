import { objectsIn, type SkillDetection } from "@hostpack/host-kit/testing";

export const claudeSkillDetection: SkillDetection = {
  authorize: (key) => ({ "x-api-key": key }),
  passedHeaders: /^anthropic-(version|beta)$/,
  finished: /"type":\s*"message_stop"/,
  chosenSkills: (body, offered) =>
    objectsIn(Object(body).messages)
      .flatMap(({ content }) => objectsIn(content))
      .filter(({ type, name }) => type === "tool_use" && name === "Skill")
      .flatMap(({ input }) => offered.filter(({ id }) => id === String(Object(input).skill).replace(/^\//, ""))),
};
