import type { HostTesting } from "@hostpack/host-kit/testing";
import { codexDriver } from "./driver/index";
import { codexSimulator } from "./simulator";
import { codexSkillDetection } from "./skill-detection";

export const testing: HostTesting = {
  simulator: codexSimulator,
  driver: codexDriver,
  skillDetection: codexSkillDetection,
};
