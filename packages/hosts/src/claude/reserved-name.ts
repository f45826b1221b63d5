/** Whether `claude plugin validate` takes a plugin's name for one of Anthropic's. */
export function isReservedName(name: string): boolean {
  return /(?:^|-)(?:claude|anthropics?)(?:-|$)|^cc-plugin-/i.test(name);
}
