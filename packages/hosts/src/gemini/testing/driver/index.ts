import type { CallResult, HostDriver, LaunchOptions, SessionLaunch, Transcript } from "@hostpack/host-kit/testing";
import { facts } from "../../facts";
import { installCommands, LIST_EXTENSIONS, readListing, TRUSTING } from "../../install";
import { GEMINI_MANIFEST } from "../../layout";
import { asTyped } from "../../wrappers";
import { perform } from "./steps";
import { encode, parse } from "./wire";

const SETTINGS = {
  security: { auth: { selectedType: "gemini-api-key" } },
  privacy: { usageStatisticsEnabled: false },
  general: { enableAutoUpdate: false, enableAutoUpdateNotification: false },
};

function launch({
  prompt,
  resume,
  model = "gemini-3.5-flash",
  permissions,
  args,
  config,
  steps,
}: LaunchOptions): SessionLaunch {
  // A script may well repeat a call.
  const ofModel = { disableLoopDetection: true, skipNextSpeakerCheck: !steps.some(({ kind }) => kind === "compact") };
  return {
    args: [
      // Without a model it asks another one which to use.
      ...[`--prompt=${prompt}`, `--model=${model}`, "--output-format=stream-json"],
      `--approval-mode=${permissions === "allow" ? "yolo" : "default"}`,
      ...(resume ? ["--resume=latest"] : []),
      ...args,
    ],
    settings: { ".gemini/settings.json": { ...SETTINGS, model: ofModel, ...config } },
  };
}

function judge({ call, output, isError }: CallResult): "ok" | "failed" | "denied" {
  if (isError)
    return /^Tool execution (blocked:|.*(denied by policy|requires user confirmation))/.test(output)
      ? "denied"
      : "failed";
  // Gemini CLI 0.72.0 counts these as successes.
  const failure = { run_shell_command: /^(Exit Code|Signal): \w+$/m, invoke_agent: /^Termination Reason: (?!GOAL)/m }[
    call.name
  ];
  return failure?.test(output) ? "failed" : "ok";
}

function loadProblems({ stderr, requests, plugins }: Transcript): string[] {
  const complaint =
    /Skipping extension|Failed to load extension|Invalid hook|Error loading agent|\[FileCommandLoader\]/;
  const problems = stderr.split("\n").filter((line) => complaint.test(line));
  const offered = requests.find(({ purpose }) => purpose === "turn")?.offered;
  for (const { name, skills = [], servers } of offered ? plugins : []) {
    for (const skill of skills) {
      // Of two skills with one name it lists one.
      if (offered?.skills.some(({ id, listing }) => id === skill || listing.includes(`/${skill}/SKILL.md`))) continue;
      problems.push(`The skill "${skill}" of "${name}" did not load.`);
    }
    // It says only that some server has trouble.
    for (const server of stderr.includes("MCP issues detected") ? servers : []) {
      const own = new RegExp(`^${facts.mcpPattern(server)}`);
      if (!offered?.tools.some((tool) => own.test(tool.name)))
        problems.push(`The MCP server "${server}" of "${name}" did not start.`);
    }
  }
  return problems;
}

export const geminiDriver: HostDriver = {
  boxes: { gemini: { mcpFile: GEMINI_MANIFEST, httpType: "http" } },
  install: ({ plugin, folder }, isInstalled) => installCommands(plugin, folder, isInstalled),
  configFolder: { name: ".gemini", variable: "GEMINI_CLI_HOME" },
  reservedEnv: /^(GOOGLE_(GEMINI|VERTEX)_BASE_URL|GOOGLE_GENAI_USE_\w+|GEMINI_SANDBOX|GEMINI_CLI_\w+_PATH)$/,
  env: ({ modelUrl }) => ({
    // The variable names the folder above .gemini, which is the home folder without it.
    GEMINI_CLI_HOME: "",
    GEMINI_API_KEY: "scripted",
    GOOGLE_GEMINI_BASE_URL: modelUrl,
    ...TRUSTING,
    // It would load itself twice, to get a larger heap.
    GEMINI_CLI_NO_RELAUNCH: "true",
    // Secrets stay in the throwaway home, and out of the user's keychain.
    GEMINI_FORCE_FILE_STORAGE: "true",
  }),
  logFolders: [],
  list: {
    args: LIST_EXTENSIONS,
    parse: (stdout, stderr) =>
      readListing(stdout + stderr)
        .filter(({ enabled }) => enabled)
        .map(({ name, marketplace, servers }) => ({ name, marketplace, servers })),
  },
  launch,
  parse,
  encode,
  perform,
  invocation: (_plugin, name, args) => [`/${name.replaceAll("/", ":")}`, args].filter(Boolean).join(" "),
  // What it does not expand, it sends as typed.
  wasInvoked: (_plugin, name, { requests }) =>
    !requests[0]?.messages.slice(-2).some(({ text }) => asTyped(text).startsWith(`/${name.replaceAll("/", ":")}`)),
  judge,
  loadProblems,
};
