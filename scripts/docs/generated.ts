import { BUILT_IN_HOSTS } from "../../packages/compiler/src/hosts";
import { CODE_GROUPS } from "../../packages/core/src/index";
import { COMMANDS } from "../../packages/hostpack/src/cli/command-list";
import { commandHelp } from "../../packages/hostpack/src/cli/help";
import { hostRequirements } from "../../packages/hostpack/src/scaffold/requirements";
import { capsTable } from "./caps-table";
import { hookGrid } from "./hook-grid";
import { code, table } from "./markdown";

function commandReference(): string {
  return Object.entries(COMMANDS)
    .map(([name, spec]) => `### ${name}\n\n\`\`\`text\n${commandHelp(name, spec)}\n\`\`\``)
    .join("\n\n");
}

function codeList(): string {
  return Object.entries(CODE_GROUPS)
    .map(([heading, codes]) => {
      const rows = Object.entries<string>(codes).map(([name, meaning]) => [code(name), meaning]);
      return `## ${heading}\n\n${table(["Code", "Meaning"], rows)}`;
    })
    .join("\n\n");
}

/** The pages that end in a part made from the source. */
export const GENERATED_PAGES: Record<string, () => string> = {
  "docs/cli.md": commandReference,
  "docs/diagnostics.md": codeList,
  "docs/hosts.md": () => `${hookGrid()}\n\n${capsTable()}`,
  "docs/users-machines.md": () => hostRequirements(BUILT_IN_HOSTS),
};

const MARK = "<!-- The rest is written by `npm run docs`. -->";

export function regenerate(page: string, generate: () => string): string {
  return `${page.split(MARK)[0]}${MARK}\n\n${generate()}\n`;
}
