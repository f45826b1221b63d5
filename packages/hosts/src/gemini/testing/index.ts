import type { HostTesting } from "@hostpack/host-kit/testing";
import { geminiDriver } from "./driver/index";
import { skillDetection } from "./driver/wire";
import { geminiSimulator } from "./simulator";

export const testing: HostTesting = { simulator: geminiSimulator, driver: geminiDriver, skillDetection };
