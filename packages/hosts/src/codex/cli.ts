import type { HostCli } from "../clis";

export const codexCli: HostCli = {
  command: "codex",
  title: "Codex",
  testedVersion: "0.177.3",
  installCommands: ({ source, marketplace, plugin }) => [
    ["plugin", "marketplace", "add", source],
    ["plugin", "add", `${plugin}@${marketplace}`],
  ],
};
