import type { HostSet } from "@hostpack/compiler";

/** Markdown for a plugin's users: the oldest version of each host, and the programs in which no guard runs. */
export function hostRequirements({ all, boxes }: HostSet): string {
  const versions = all.flatMap(({ title, oldest }) =>
    oldest ? [`- ${title} ${oldest.version} or later. ${oldest.before}`] : [],
  );
  const ignoring = boxes.flatMap(({ name, hooksIgnoredBy = [] }) =>
    hooksIgnoredBy.map((program) => `- ${program}, from the \`${name}\` folder`),
  );
  const warning = "These programs install a plugin and run none of its hooks, so a guard protects nothing there:";
  return [versions.join("\n"), ignoring.length && warning, ignoring.join("\n")].filter(Boolean).join("\n\n");
}
