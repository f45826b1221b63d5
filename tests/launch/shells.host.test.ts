import { describe } from "vitest";
import { PWSH, ZSH } from "./machines";
import { launchCases, posixCases } from "./shell-cases";

describe("zsh", () => posixCases(ZSH));

describe("PowerShell", () => {
  const places = ["fnm/node-versions/v22.1.0/installation/node.exe", "Volta/tools/image/node/22.1.0/node.exe"];
  launchCases([PWSH, "-NoProfile", "-Command"], places, (line, input) => `'${input}' | & { $input | ${line} }`);
});
