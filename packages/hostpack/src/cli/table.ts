import stringWidth from "string-width";
import wrapAnsi from "wrap-ansi";

const INDENT = "  ";
const GAP = 2;

function widthsOf(rows: readonly string[][]): number[] {
  const widths: number[] = [];
  for (const row of rows) {
    for (const [index, cell] of row.entries()) widths[index] = Math.max(widths[index] ?? 0, stringWidth(cell));
  }
  return widths;
}

export function tableWidth(rows: readonly string[][]): number {
  return widthsOf(rows).reduce((total, width) => total + width + GAP, INDENT.length - GAP);
}

/** Indented rows in columns. Given the terminal's width, the last column wraps at spaces. */
export function table(rows: readonly string[][], columns = Number.POSITIVE_INFINITY): string[] {
  const widths = widthsOf(rows);
  return rows.flatMap((row) => {
    const padded = row.slice(0, -1).map((cell, at) => cell + " ".repeat((widths[at] ?? 0) + GAP - stringWidth(cell)));
    const lead = INDENT + padded.join("");
    const margin = stringWidth(lead);
    const lines = wrap(row.at(-1) ?? "", Math.max(30, columns - margin));
    return lines.map((line, at) => `${at === 0 ? lead : " ".repeat(margin)}${line}`.trimEnd());
  });
}

/** Nothing is cut: a word longer than the room overflows it. */
export function wrap(text: string, room: number): string[] {
  // wrap-ansi measures the line again at each word, which is slow where there is no limit.
  return stringWidth(text) <= room ? [text] : wrapAnsi(text, room).split("\n");
}
