import { type Diagnostic, error, type HostName, mergeDiagnostics } from "@hostpack/core";
import type { Opened } from "../open/open";
import { open, openPlan } from "../open/open";
import type { BuildPlan } from "../plan/plan-build";
import { checkAcross } from "./across";
import { foldRepeats } from "./fold";
import { subjectsOfFolders } from "./from-folders";
import { subjectsOfPlan } from "./from-plan";
import { isIgnored, unknownCodes } from "./options";
import { type CheckLevel, checkPlugin } from "./plugin";
import type { Subject } from "./subject";

/**
 * What to check, and how strictly.
 * @example const options: CheckOptions = { dir: "plugins/lab-kit", level: "directory", strict: true };
 */
export interface CheckOptions {
  /** A source tree, a plugin folder or a marketplace. The default is the working folder. */
  dir?: string;
  /** The default is `install`. */
  level?: CheckLevel;
  /** Whether warnings fail the check too. */
  strict?: boolean;
  /** Plugin folders or marketplaces that users have as well, to compare skills and server names with. */
  against?: readonly string[];
  /** Codes of warnings and notes to leave out. */
  ignore?: readonly string[];
  /** Never treat the folder as a source tree, since that would run its modules. For plugins that you do not trust. */
  readOnly?: boolean;
  /** Also start each server and fire each hook, in a throwaway home. This runs the plugin's code with your rights. */
  run?: boolean;
}

/** Runs a plugin's programs and judges them. The caller supplies it, since this package starts none. */
export type Trial = (subject: Subject) => Promise<Diagnostic[]>;

/**
 * What `check` found.
 * @example if (!result.ok) for (const { file, message } of result.diagnostics) console.error(file, message);
 */
export interface CheckResult {
  /** No errors, and under `strict` no warnings. */
  ok: boolean;
  level: CheckLevel;
  /** The plugins that were checked, each with the hosts that it was checked for. */
  plugins: { name: string; hosts: HostName[] }[];
  /** The most severe come first. */
  diagnostics: Diagnostic[];
}

/** Finds what a host would refuse or lose. With no `trial`, it runs none of a plugin folder's code. */
export async function check(options: Omit<CheckOptions, "run"> = {}, trial?: Trial): Promise<CheckResult> {
  const opened = await open(options.dir ?? ".", options);
  const result = await checkOpened(opened, options, trial);
  const folders = [...(opened.plan?.plugins ?? []), ...(opened.marketplace?.plugins ?? [])].map(({ folder }) => folder);
  return { ...result, diagnostics: foldRepeats(result.diagnostics, folders) };
}

/** Checks a plan that the caller already has, so that the files it goes on to use are the ones that were checked. */
export async function checkPlan(
  plan: BuildPlan,
  options: Omit<CheckOptions, "dir" | "run"> = {},
): Promise<CheckResult> {
  return checkOpened(await openPlan(plan), options);
}

function subjectsOf(opened: Opened, diagnostics: Diagnostic[]): Subject[] {
  diagnostics.push(...opened.diagnostics);
  return opened.plan
    ? subjectsOfPlan(opened.plan, opened.readers, diagnostics)
    : subjectsOfFolders(opened, diagnostics);
}

async function checkOpened(opened: Opened, options: CheckOptions, trial?: Trial): Promise<CheckResult> {
  const { level = "install", strict = false, against = [], ignore = [] } = options;
  const found = unknownCodes(ignore);
  if (level !== "install" && level !== "directory") {
    found.push(error("check-option-invalid", `"${level}" is not a level.`, "Use install or directory."));
  }

  const subjects = subjectsOf(opened, found);
  const others: Subject[] = [];
  for (const other of against) {
    const problems: Diagnostic[] = [];
    const theirs = subjectsOf(await open(other, options), problems);
    others.push(...theirs);
    if (theirs.length > 0) continue;
    const cause = problems[0]?.message ?? "It lists no local plugin.";
    found.push(
      error(
        "check-option-invalid",
        `There is nothing to compare with in ${other}. ${cause}`,
        "Give a plugin or a marketplace.",
      ),
    );
  }

  const all = [
    ...found,

    ...subjects.flatMap((subject) => checkPlugin(subject, opened.readers, level)),
    ...checkAcross(opened.readers, subjects, others),
  ];
  for (const subject of subjects) {
    const tried = (await trial?.(subject)) ?? [];
    all.push(...tried.filter((found) => !all.some((known) => explains(known, found))));
  }
  const diagnostics = mergeDiagnostics(all.filter((diagnostic) => !isIgnored(diagnostic, ignore)));
  const ok = !diagnostics.some(({ severity }) => severity === "error" || (strict && severity === "warning"));
  return { ok, level, plugins: listPlugins(subjects), diagnostics };
}

/** Faults found by reading, after which a failed run says nothing new. */
const STOPS_A_START =
  /^(?:script-missing|script-crlf|not-executable|path-relative|root-unquoted|variable-un(?:filled|set)|import-missing|file-not-in-clone|server-invalid|hook-dropped)$/;

function explains(known: Diagnostic, tried: Diagnostic): boolean {
  if (known.line === undefined || known.file !== tried.file || known.line !== tried.line) return false;
  if (!known.boxes.some((box) => tried.boxes.includes(box))) return false;
  const isFailure = /^(?:hook-failed|server-failed|import-missing)$/.test(tried.code);
  // Two hosts may read one box, and each has its own way to ignore an answer.
  const isSameFault = known.code === tried.code && /^hook-(?:holds-pipes|output-cut|exit-ignored)$/.test(known.code);
  return isSameFault || (isFailure && STOPS_A_START.test(known.code));
}

function listPlugins(subjects: readonly Subject[]): CheckResult["plugins"] {
  const plugins = new Map<string, Set<HostName>>();
  for (const {
    plugin: { name, host },
  } of subjects.flatMap(({ readings }) => readings))
    plugins.set(name, (plugins.get(name) ?? new Set()).add(host));
  return [...plugins].map(([name, hosts]) => ({ name, hosts: [...hosts] }));
}
