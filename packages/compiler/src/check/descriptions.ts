import type { FoundSkill, HostView } from "@hostpack/host-kit/read";
import { asText, atKey, type Report } from "@hostpack/host-kit/read";

const TRIGGER =
  /\b(?:when(?:ever)?|if|before|after|while|during|once|trigger\w*|invoke\w*|activat\w+|proactively|asks?|asked|(?:use[ds]?|useful|load|apply|call|run)(?: this(?: skill)?| it)? (?:for|to|on|in|at|as|with))\b/i;
const FOREIGN =
  /(?![A-Za-z])\p{L}.*(?![A-Za-z])\p{L}|\b(?:wenn|und|quand|pour|les|cuando|para|quando|wanneer|voor)\b/iu;
const FILLER = new Set(
  `a about after all also an and any are as ask asked asks at be before by can for from has have how if in including into is it
   its need needs not of on or says should skill that the their them they this to use used user users uses using want wants
   when whenever which with you your`.split(/\s+/),
);

/** Descriptions are alike when this share of their words is common: twice the common words, over the words of both. */
export const ALIKE = 0.7;

/** All that the model reads in order to pick a skill. */
export function listedText({ description = "", frontmatter }: FoundSkill): string {
  return [description, asText(frontmatter.when_to_use)].filter(Boolean).join(" ");
}

/** Only English is judged. */
export function checkTriggers({ skills }: HostView, report: Report): void {
  for (const skill of skills) {
    const text = listedText(skill);
    const isUnlisted = !skill.modelInvocable || skill.frontmatter.when_to_use;
    if (!text || isUnlisted || TRIGGER.test(text) || FOREIGN.test(text)) continue;
    const fix = 'Add a sentence such as "Use when the user asks to …".';
    report.warning(
      "description-lacks-trigger",
      "The description does not say when to use the skill.",
      fix,
      atKey(skill, "description"),
    );
  }
}

/** For each text, the earlier one that is most like it, if any is alike. */
export function findAlike(texts: readonly string[], threshold = ALIKE): Map<number, { other: number; share: number }> {
  const found = new Map<number, { other: number; share: number }>();
  const holders = new Map<string, number[]>();
  const sizes: number[] = [];
  for (const [index, text] of texts.entries()) {
    const words = meaningfulWords(text);
    const common = new Uint16Array(index);
    for (const word of words) {
      const earlier = holders.get(word) ?? [];
      for (const other of earlier) common[other] = (common[other] ?? 0) + 1;
      earlier.push(index);
      holders.set(word, earlier);
    }
    sizes.push(words.size);
    common.forEach((count, other) => {
      const share = (2 * count) / (words.size + (sizes[other] ?? 0));
      if (share >= threshold && share > (found.get(index)?.share ?? 0)) found.set(index, { other, share });
    });
  }
  return found;
}

function meaningfulWords(text: string): Set<string> {
  const words = text.toLowerCase().match(/\p{Script=Han}|[\p{L}\p{N}]+/gu) ?? [];
  return new Set(
    words.filter((word) => !FILLER.has(word)).map((word) => word.replace(/(?<=\w{3})(?:ing|e?s|ed|e)$/, "")),
  );
}
