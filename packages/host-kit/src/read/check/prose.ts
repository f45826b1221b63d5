import type { FoundMarkdown } from "../model";
import type { Report } from "./report";

export interface BodyLine {
  text: string;
  line: number;
  /** The language of the code fence that it stands in; empty for a fence with none. */
  fence?: string;
}

export function bodyLines({ body, bodyLine }: Pick<FoundMarkdown, "body" | "bodyLine">): BodyLine[] {
  let open: { mark: string; language: string } | undefined;
  return body.split("\n").flatMap((text, index): BodyLine[] => {
    const [, fence, info = ""] = /^\s*(`{3,}|~{3,})(.*)/.exec(text) ?? [];
    const mark = info.includes("`") ? undefined : fence;
    const [language = ""] = info.trim().split(/\s/, 1);
    if (mark && !open) open = { mark, language };
    else if (mark && open && mark.startsWith(open.mark) && language === "") open = undefined;
    else return [{ text, line: bodyLine + index, fence: open?.language }];
    return [];
  });
}

/** Whether a line tells the model what to do, as opposed to showing a file's content. */
export function isInstruction({ fence }: BodyLine): boolean {
  return fence === undefined || /^(?:|!|sh|bash|zsh|shell|console)$/.test(fence);
}

/** One warning for each part whose text relies on a placeholder that the host leaves as it is. */
export function checkPlaceholders(
  parts: readonly FoundMarkdown[],
  unfilled: RegExp,
  host: string,
  fix: string,
  report: Report,
): void {
  for (const part of parts.filter(({ body }) => unfilled.test(body))) {
    const found = bodyLines(part).find((line) => isInstruction(line) && unfilled.test(line.text));
    if (!found) continue;
    const message = `${host} does not fill in ${unfilled.exec(found.text)?.[0]} in a part's text.`;
    report.warning("variable-unfilled", message, fix, { file: part.file, line: found.line });
  }
}

export const HOST_PLACEHOLDER = /\$\{(?:CLAUDE_)?(?:PLUGIN_ROOT|SKILL_DIR)\}|\$ARGUMENTS\b/;
export const PLACEHOLDER_FIX = "Give paths relative to SKILL.md, and refer to the user's request in plain words.";
