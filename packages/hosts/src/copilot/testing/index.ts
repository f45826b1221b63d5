import { chatSkillDetection, type HostTesting } from "@hostpack/host-kit/testing";
import { copilotDriver } from "./driver/index";
import { copilotSimulator } from "./simulator";

export const testing: HostTesting = {
  simulator: copilotSimulator,
  driver: copilotDriver,
  skillDetection: chatSkillDetection("skill", "skill"),
};
