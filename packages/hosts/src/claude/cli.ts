import type { HostCli } from "../clis";

export const claudeCli: HostCli = {
  command: "claude",
  title: "Claude Code",
  testedVersion: "2.1.358",
  installCommands: ({ source, marketplace, plugin }) => [
    ["plugin", "marketplace", "add", source],
    ["plugin", "install", `${plugin}@${marketplace}`],
  ],
};
