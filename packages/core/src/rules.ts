/** A rule's text, or as much of it as one hook may give. */
export interface RulePiece {
  rule: string;
  /** Changes with the text, so that a session gets a rule again after an update. */
  id: string;
  /** `ROOT_MARK` stands for the plugin's root. */
  text: string;
  /** The rule's `pattern`. Absent: it is always on. */
  pattern?: string;
  /** The host itself gives it to the main conversation. */
  native?: boolean;
}

/** What the hooks that deliver rules to one host read from the box. Each list of pieces has hooks of its own. */
export interface RuleFile {
  shares: RulePiece[][];
}

export function ruleFilePath(host: string): string {
  return `lib/hostpack/rules-${host}.json`;
}
