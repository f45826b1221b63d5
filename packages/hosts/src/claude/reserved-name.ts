/** Whether `claude plugin validate` takes a plugin's name for one of Anthropic's. */
export function isReservedName(name: string): boolean {
  return /(?:^|-)(?:claude|anthropics?)(?:-|$)|^cc-plugin-/i.test(name);
}

/** Those of them that the validator fails, and does not only warn about. */
export function isRefusedName(name: string): boolean {
  const start = /^(?:(?:claude|anthropics?)(?:-|$)|cc-plugin-)/i;
  return (
    start.test(name) || /(?:^|-)(?:official-(?:claude|anthropic)|(?:claude|anthropic)-official)(?:-|$)/i.test(name)
  );
}
