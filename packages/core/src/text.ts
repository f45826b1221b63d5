/** The first few names, and how many more there are. */
export function someOf(names: readonly string[], most = 3): string {
  return names.slice(0, most).join(", ") + (names.length > most ? ` and ${names.length - most} more` : "");
}

/** A number as messages and reports write it, in any locale. */
export function figure(count: number): string {
  return count.toLocaleString("en-US");
}

/** Controls, direction overrides, and invisible characters that a model reads and a person does not. */
const HIDDEN = /[\p{Cc}\u200b\u200e\u200f\u202a-\u202e\u2066-\u2069\u{e0000}-\u{e007f}]/gu;

/** Spells out each hidden character that is not in `kept`, in UTF-16 units as JSON does. */
export function spellHidden(text: string, kept: string): string {
  const spell = (unit: string): string => `\\u${unit.charCodeAt(0).toString(16).padStart(4, "0")}`;
  return text.replace(HIDDEN, (mark) => (kept.includes(mark) ? mark : mark.replace(/./gs, spell)));
}
