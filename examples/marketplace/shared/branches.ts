export const KINDS = ["feature", "fix", "chore"] as const;

export const RULE = `Branches are named <kind>/<words-with-hyphens>, where the kind is one of ${KINDS.join(", ")}.`;

export function branchName(kind: (typeof KINDS)[number], title: string): string {
  const words = title.toLowerCase().match(/[a-z\d]+/g) ?? ["work"];
  return `${kind}/${words.slice(0, 6).join("-")}`;
}

export function followsRule(name: string): boolean {
  return new RegExp(`^(${KINDS.join("|")})/[a-z\\d]+(-[a-z\\d]+)*$`).test(name);
}
