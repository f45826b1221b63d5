import { posix } from "node:path";
import type { BoxFile } from "@hostpack/core";
import type { Report } from "@hostpack/host-kit/read";
import { lineAt } from "@hostpack/text";

/** Only shapes that a provider gives to real credentials: a guess from entropy would cry wolf at every bundle. */
const SECRETS: readonly [kind: string, shape: RegExp][] = [
  ["a private key", /-----BEGIN [A-Z ]*PRIVATE KEY-----(?:\s|\\[rn])+(?:[\w-]+: .*\s+)*[A-Za-z0-9+/]{60}/g],
  ["an AWS access key", /\b(?:AKIA|ASIA)[A-Z2-7]{16}\b/g],
  ["a GitHub token", /\b(?:gh[pousr]_[A-Za-z0-9]{36}|github_pat_\w{82})\b/g],
  ["a GitLab token", /\bglpat-[\w-]{20,}/g],
  ["an Anthropic key", /\bsk-ant-[a-z]+\d\d-[\w-]{80,}/g],
  ["an OpenAI key", /\bsk-[\w-]{20,200}T3BlbkFJ[\w-]{20,}/g],
  ["a Slack token", /\bxox[abprs]-\d{10,}-[\w-]{20,}/g],
  ["a Stripe key", /\b[sr]k_live_[A-Za-z0-9]{24,}/g],
  ["an npm token", /\bnpm_[A-Za-z0-9]{36}\b/g],
];
const PLACEHOLDER = /example|your|xxxx|0000|123456|abcdef|placeholder/i;
const ENV_SECRET = /^(?:export )?\w*(?:KEY|TOKEN|SECRET|PASSWORD)\w*[ \t]*=[ \t]*["']?[^\s"'$<]{8,}/gim;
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
    checkContent(file, launchFiles.has(file.path), report);
  }
}

function checkContent({ path: file, data }: BoxFile, isLaunchFile: boolean, report: Report): void {
  if (data.subarray(0, 8000).includes(0)) return;
  const text = Buffer.from(data.buffer, data.byteOffset, data.length).toString("latin1");
  const isEnvFile = /^\.env(?:\.(?!example|sample|template|dist).+)?$/.test(posix.basename(file));
  for (const [kind, shape] of isEnvFile ? [...SECRETS, ["a credential", ENV_SECRET] as const] : SECRETS) {
    const match = [...text.matchAll(shape)].find(([secret]) => !PLACEHOLDER.test(secret));
    if (!match) continue;
    const fix = "Remove it and revoke it; take such values from a setting or the environment.";
    report.warning("secret-shipped", `It holds what looks like ${kind}, which every user would get.`, fix, {
      file,
      line: lineAt(text, match.index),
    });
    break;
  }
  const home = [...text.matchAll(HOME_PATH)].find(([, user = ""]) => isLaunchFile || !STAND_IN_USER.test(user));
  if (home) {
    const message = `It holds the path ${home[0]}, which other people's machines lack.`;
    report.warning("machine-path", message, "Use a path inside the plugin or the project.", {
      file,
      line: lineAt(text, home.index),
    });
  }
}
