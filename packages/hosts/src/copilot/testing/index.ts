import type { HostTesting } from "@hostpack/host-kit/testing";
import { copilotDriver } from "./driver/index";
import { copilotSimulator } from "./simulator";
import { copilotSkillDetection } from "./skill-detection";

export const testing: HostTesting = {
  simulator: copilotSimulator,
  driver: copilotDriver,
  skillDetection: copilotSkillDetection,
};
