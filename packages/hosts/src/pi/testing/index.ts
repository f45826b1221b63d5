import { chatSkillDetection, type HostTesting } from "@hostpack/host-kit/testing";
import { piDriver } from "./driver";
import { piSimulator } from "./simulator";

const byReading = chatSkillDetection("read", "path");

export const testing: HostTesting = {
  simulator: piSimulator,
  driver: piDriver,
  skillDetection: {
    ...byReading,
    // The model loads a skill by reading its file.
    chosenSkills: (body, offered) =>
      byReading
        .chosenSkills(
          body,
          offered.map((skill) => ({ ...skill, id: skill.path ?? "" })),
        )
        .flatMap(({ path }) => offered.filter((skill) => skill.path === path)),
  },
};
