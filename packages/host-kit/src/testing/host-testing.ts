import type { HostDriver } from "./driver/driver";
import type { HostSimulator } from "./simulator/simulator";
import type { SkillDetection } from "./skill-detection";

/** What the test kit needs from an adapter. Each member may be left out. */
export interface HostTesting {
  /** For `testPlugin`, which runs without the host. */
  simulator?: HostSimulator;
  /** For `runInHost`, which runs the real one. */
  driver?: HostDriver;
  /** For `hostpack eval`, which needs the driver too. */
  skillDetection?: SkillDetection;
}
