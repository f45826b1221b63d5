// Permission rules as Claude Code 2.1.358 reads them, in a hook's `if` and in `allowed-tools`.

const RULE = /^([\w*-]+)(?:\((.*)\))?$/s;
const SECOND_RULE = /\)\s*(?:[|,;&]+|or|and)?\s*[A-Z]\w*\(/;

/** The tool and pattern of exactly one rule. */
export function parseRule(text: string): { tool: string; pattern?: string } | undefined {
  const [, tool, pattern] = RULE.exec(text) ?? [];
  return tool && !SECOND_RULE.test(text) ? { tool, pattern } : undefined;
}

/** The rules of a list that is joined with commas or spaces. */
export function splitRules(list: string): string[] {
  return list.match(/[^\s,(]+(?:\(.*?\)(?=[\s,]+[A-Za-z]|[\s,]*$))?/g) ?? [];
}

/** `*` stands for any text, and a closing ` *` or `:*` for any further arguments or none. */
export function patternCovers(pattern: string, command: string): boolean {
  const stem = pattern.replace(/[ :]\*$/, "");
  const fits = (glob: string): boolean => {
    const [first = "", ...rest] = glob.split("*");
    const last = rest.pop();
    if (last === undefined || !command.startsWith(first)) return command === glob;
    let end = first.length;
    for (const piece of rest) {
      const index = command.indexOf(piece, end);
      if (index === -1) return false;
      end = index + piece.length;
    }
    return command.slice(end).endsWith(last);
  };
  return fits(stem) || (stem !== pattern && fits(`${stem} *`));
}
