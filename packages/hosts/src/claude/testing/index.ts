import type { HostTesting } from "@hostpack/host-kit/testing";
import { claudeDriver } from "./driver/index";
import { claudeSimulator } from "./simulator";
import { claudeSkillDetection } from "./skill-detection";

export const testing: HostTesting = {
  simulator: { ...claudeSimulator, callMeta: (_installation, { callId }) => ({ "claudecode/toolUseId": callId }) },
  driver: claudeDriver,
  skillDetection: claudeSkillDetection,
};
