import { readFileSync, realpathSync } from "node:fs";
import { isAbsolute, join, relative, resolve, sep } from "node:path";
import {
  type DecodedEvent,
  type HookContext,
  ROOT_MARK,
  type RuleFile,
  type RulePiece,
  ruleFilePath,
  type StateDefinition,
} from "@hostpack/core";
import { readState, updateState } from "./store";

/** By a piece's id. It is `due` when a compaction or a resume has taken it away. */
type Marks = Record<string, "sent" | "due">;

/** By the subagent's id. No author's state has a name that starts so. */
const MARKS: StateDefinition<Record<string, Marks>> = { name: "_rules", scope: "session", initial: {} };
const MAIN = "main";

/** Any word of a command may be a path. A wrong guess only brings a rule early. */
function wordsOf(command: string): string[] {
  const quoted = [...command.matchAll(/"([^"\n]+)"|'([^'\n]+)'/g)].map((match) => match[1] ?? match[2] ?? "");
  return [...quoted, ...command.split(/[\s;&|<>()="'`]+/)].filter((word) => word && word.length < 1000);
}

/** The files that a call touches, from the project's folder and with forward slashes. */
function touched({ tool, cwd }: DecodedEvent, projectDir: string): string[] {
  if (tool?.kind !== "shell" && tool?.kind !== "read" && tool?.kind !== "edit") return [];
  const files = tool.kind === "shell" ? wordsOf(tool.command).map((word) => resolve(cwd, word)) : tool.paths;
  return [...new Set([projectDir, realpathSync(projectDir)])]
    .flatMap((root) => files.map((file) => relative(root, file).replaceAll(sep, "/")))
    .filter((file) => !isAbsolute(file) && !/^\.\.(\/|$)/.test(file));
}

function isWanted(piece: RulePiece, mark: Marks[string] | undefined, event: DecodedEvent, files: string[]): boolean {
  if (piece.native && !event.agent) return false;
  if (mark) return mark === "due" || event.source === "compact";
  if (!piece.pattern) return !event.tool;
  const pattern = new RegExp(piece.pattern);
  return files.some((file) => pattern.test(file));
}

/** The hook on an event that takes from an agent the rules that it was sent. */
export async function noteRulesLost(event: DecodedEvent, context: HookContext): Promise<void> {
  if (event.event === "SessionStart" && event.source !== "resume") return;
  const agent = event.agent?.id ?? MAIN;
  const allDue = (marks: Marks = {}): Marks => Object.fromEntries(Object.keys(marks).map((id) => [id, "due"]));
  await updateState(MARKS, { context, caller: event }, (all) => ({ ...all, [agent]: allDue(all[agent]) }));
}

/** The hook that delivers one share of a plugin's rules. It sends each agent what that agent does not have. */
export async function sendRules(
  event: DecodedEvent,
  context: HookContext,
  share: number,
): Promise<{ context: string } | undefined> {
  const place = { context, caller: event };
  const agent = event.agent?.id ?? MAIN;
  const { shares }: RuleFile = JSON.parse(readFileSync(join(context.pluginRoot, ruleFilePath(context.host)), "utf8"));
  const pieces = shares[share] ?? [];
  const files = touched(event, context.projectDir);
  const isFresh = event.source === "startup" || event.source === "clear";
  const pick = (marks: Marks = {}): RulePiece[] =>
    pieces.filter((piece) => isWanted(piece, isFresh ? undefined : marks[piece.id], event, files));
  let wanted = pick();
  try {
    wanted = pick(readState(MARKS, place)[agent]);
    if (wanted.length) {
      // Another call may have been first, so the choice that counts is made under the lock.
      await updateState(MARKS, place, (all) => {
        wanted = pick(all[agent]);
        const sent = Object.fromEntries(wanted.map(({ id }) => [id, "sent" as const]));
        return { ...all, [agent]: { ...all[agent], ...sent } };
      });
    }
  } catch (thrown) {
    context.log(`Rules may be sent twice. ${Object(thrown).message}`);
  }
  const text = wanted.map((piece) => piece.text).join("\n\n");
  return text ? { context: text.split(ROOT_MARK).join(context.pluginRoot) } : undefined;
}
