import { distance } from "fastest-levenshtein";

/** The candidate that `given` is probably a misspelling of. */
export function closestName(given: string, candidates: readonly string[]): string | undefined {
  const plain = (name: string): string => name.toLowerCase().replace(/[-_]/g, "");
  const scored = candidates.map((name) => ({ name, slips: distance(plain(given), plain(name)) }));
  const [best] = scored.sort((a, b) => a.slips - b.slips);
  return best && best.slips <= (given.length > 4 ? 2 : 1) ? best.name : undefined;
}

export function didYouMean(given: string, candidates: readonly string[]): string | undefined {
  const name = closestName(given, candidates);
  return name === undefined ? undefined : `Did you mean "${name}"?`;
}
