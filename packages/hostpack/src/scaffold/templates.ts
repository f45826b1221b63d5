/** Each folder of `templates/` that `init` offers, with a description that fits what it holds. */
export const TEMPLATES = {
  basic: { hint: "A skill, a hook and a tool", description: "Greets people, and guards against forced pushes." },
  skills: { hint: "Skills, in Markdown and in TypeScript", description: "Writes commit messages and finds TODOs." },
  guard: { hint: "Hooks that deny commands and edits", description: "Denies risky commands and edits." },
  tools: { hint: "Tools on an MCP server", description: "Keeps notes from one session to the next." },
  marketplace: { hint: "Several plugins in one workspace", description: "Our team's plugins." },
} as const;

export type TemplateName = keyof typeof TEMPLATES;
export const TEMPLATE_NAMES = Object.keys(TEMPLATES) as TemplateName[];

export const PART_KINDS = ["skill", "agent", "command", "rule", "hook", "tool", "resource", "bin"] as const;
