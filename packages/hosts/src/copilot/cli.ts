import type { HostCli } from "../clis";

export const copilotCli: HostCli = {
  command: "copilot",
  title: "Copilot CLI",
  testedVersion: "1.0.102",
  installCommands: ({ source, marketplace, plugin }) => [
    ["plugin", "marketplace", "add", source],
    ["plugin", "install", `${plugin}@${marketplace}`],
  ],
};
