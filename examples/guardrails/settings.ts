import { defineSettings } from "hostpack";

export const settings = defineSettings({
  secretPaths: {
    type: "list",
    description: "Files that the agent may neither read nor change. A leading ! makes an exception.",
    default: [".env", ".env.*", "!.env.example", "!.env.sample", "*.pem", "*.key", "~/.ssh", "~/.aws", "~/.netrc"],
  },
  readOnlyPaths: {
    type: "list",
    description: "Files that the agent may read and not change.",
    default: [
      ".git",
      ".github/hooks",
      ".claude/settings*.json",
      ".codex/config.toml",
      ".copilot/*.json",
      "~/.bashrc",
      "~/.zshrc",
      "~/.profile",
      "~/.gitconfig",
    ],
  },
  protectedBranches: {
    type: "list",
    description: "Branches that may not be force-pushed or deleted on a remote.",
    default: ["main", "master"],
  },
});
