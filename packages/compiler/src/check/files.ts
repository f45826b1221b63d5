import { posix } from "node:path";
import type { BoxFile } from "@hostpack/core";
import type { Report } from "@hostpack/host-kit/read";
import { lineAt } from "@hostpack/text";
import { credentialsFile, searchableText, secretsIn } from "../source/secrets";

const HOME_PATH = /(?<![\w.:/}~-])(?:\/Users\/|\/home\/|[A-Za-z]:[\\/]{1,2}Users[\\/]{1,2})([\w.-]+)[\\/]/g;
const STAND_IN_USER =
  /^(?:.|\.+|me|my.*|you.*|user.*|name|some\w*|example|dev\w*|foo|test\w*|alice|bob|jane\w*|john\w*|runner|node|app\w*|ubuntu|vscode|linuxbrew|claude|agent|sandbox|shared|public|default|web_user|ec2-user)$/i;
const UNPORTABLE = /[<>:"|?*\\\p{Cc}]|[. ](?:\/|$)|(?:^|\/)(?:con|prn|aux|nul|com[1-9]|lpt[1-9])(?:[./]|$)/iu;
const LINK_FAULTS = { outside: "leads outside the plugin", nowhere: "leads nowhere", loop: "is a loop" } as const;

/** What is wrong with a plugin's files in every host. `launchFiles` are those whose paths a host really opens. */
export function checkFiles(report: Report, launchFiles: ReadonlySet<string>): void {
  const { files, links = [] } = report.tree.source;
  for (const { path: file, target, leads } of links) {
    if (leads === "inside" || leads === "marketplace") continue;
    report.error(
      "symlink",
      `The symlink to ${target} ${LINK_FAULTS[leads]}, so users do not get it.`,
      "Put a real file in its place.",
      { file },
    );
  }
  const spellings = new Map<string, string>();
  for (const file of files) {
    const folded = file.path.normalize().toLowerCase();
    const twin = spellings.get(folded);
    spellings.set(folded, file.path);
    const fault = twin
      ? `differs from ${twin} only by case or accents, so one replaces the other on Windows or macOS`
      : UNPORTABLE.test(file.path) && "cannot be checked out on Windows";
    if (fault) report.error("path-not-portable", `The name ${fault}.`, "Rename it.", { file: file.path });
    checkSecrets(file, report);
    checkMachinePaths(file, launchFiles.has(file.path), report);
  }
}

function checkSecrets({ path: file, data }: BoxFile, report: Report): void {
  const [secret] = secretsIn(searchableText(data));
  if (!secret && !credentialsFile(posix.basename(file), data)) return;
  const message = `It holds what looks like ${secret?.kind ?? "a credential"}, which every user would get.`;
  const fix = "Remove it and revoke it; take such values from a setting or the environment.";
  report.warning("secret-shipped", message, fix, { file, line: secret?.line });
}

function checkMachinePaths({ path: file, data }: BoxFile, isLaunchFile: boolean, report: Report): void {
  if (data.subarray(0, 8000).includes(0)) return;
  const text = searchableText(data);
  const home = [...text.matchAll(HOME_PATH)].find(([, user = ""]) => isLaunchFile || !STAND_IN_USER.test(user));
  if (home) {
    const message = `It holds the path ${home[0]}, which other people's machines lack.`;
    report.warning("machine-path", message, "Use a path inside the plugin or the project.", {
      file,
      line: lineAt(text, home.index),
    });
  }
}
