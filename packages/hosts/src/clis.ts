import type { HostName } from "@hostpack/core";
import { claudeCli } from "./claude/cli";
import { codexCli } from "./codex/cli";
import { copilotCli } from "./copilot/cli";

export interface InstallTarget {
  /** The marketplace's folder or git URL. */
  source: string;
  /** The marketplace's name, as its catalogue gives it. */
  marketplace: string;
  plugin: string;
}

export interface HostCli {
  /** The program's name on PATH. */
  command: string;
  title: string;
  /** The version that this repository's tests run. */
  testedVersion: string;
  /** Argument lists without the program's name: first add the marketplace, then install the plugin. */
  installCommands(target: InstallTarget): string[][];
}

export const HOST_CLIS: Record<HostName, HostCli> = { claude: claudeCli, codex: codexCli, copilot: copilotCli };
