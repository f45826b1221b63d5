import { type Diagnostic, DiagnosticError, type Severity, someOf, spellHidden } from "@hostpack/core";

const STYLES = {
  bold: [1, 22],
  dim: [2, 22],
  red: [31, 39],
  green: [32, 39],
  yellow: [33, 39],
  cyan: [36, 39],
} as const;
const SEVERITY_STYLES: Record<Severity, keyof typeof STYLES> = { error: "red", warning: "yellow", note: "cyan" };

// util.styleText arrived only in Node 20.12.
export function styled(style: keyof typeof STYLES, text: string, stream: NodeJS.WriteStream = process.stdout): string {
  const [on, off] = STYLES[style];
  return stream.isTTY && stream.hasColors() ? `\x1b[${on}m${text}\x1b[${off}m` : text;
}

/** Text from a plugin stays text: line breaks and hidden characters are spelled out. */
export function printable(text: string): string {
  return spellHidden(text, "\n").replaceAll("\n", "\\n");
}

/** An argument as a user would type it into this system's shell. */
export function shellQuoted(word: string): string {
  if (process.platform === "win32") return /^[\w@+=:./\\-]+$/.test(word) ? word : `"${word}"`;
  return /^[\w@%+=:,./-]+$/.test(word) ? word : `'${word.replaceAll("'", "'\\''")}'`;
}

export function counted(count: number, noun: string): string {
  return `${count} ${noun}${count === 1 ? "" : "s"}`;
}

export function printJson(value: unknown): void {
  console.log(spellHidden(JSON.stringify(value, null, 2), "\n"));
}

function placeOf({ file = ".", line }: Pick<Diagnostic, "file" | "line">): string {
  return `${printable(file)}${line ? `:${line}` : ""}`;
}

export function formatDiagnostic(
  { severity, code, file, line, boxes, message, fix, count, others = [] }: Diagnostic,
  stream: NodeJS.WriteStream = process.stderr,
): string {
  const place = file ? ` ${placeOf({ file, line })}` : "";
  const repeats = count ? `  ${count} times in all. Also at ${someOf(others.map(placeOf), 5)}.\n` : "";
  const tags = styled("dim", `[${code}]${boxes.length ? ` (${boxes.join(", ")})` : ""}`, stream);
  return `${styled(SEVERITY_STYLES[severity], severity, stream)}${place} ${tags}\n  ${printable(message)}\n${repeats}  ${printable(fix)}\n`;
}

export function printDiagnostics(diagnostics: readonly Diagnostic[]): void {
  for (const diagnostic of diagnostics) console.error(formatDiagnostic(diagnostic));
}

/** Ends a command that threw. */
export function printFailure(thrown: unknown, json: boolean): 1 {
  if (!(thrown instanceof DiagnosticError))
    console.error("This is a bug in hostpack. Please report it with what follows.\n", thrown);
  else if (json) printJson({ ok: false, diagnostics: thrown.diagnostics });
  else printDiagnostics(thrown.diagnostics);
  return 1;
}
