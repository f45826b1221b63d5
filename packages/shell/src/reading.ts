import type { DetailedCommand, DetailedShell, ShellRedirection, ShellWord } from "./types";

/**
 * Stands for text that is known only when the line runs. No real argument or path can hold it.
 * @example if (word.text.includes(UNKNOWN)) return { ask: "This path is known only when it runs." };
 */
export const UNKNOWN = "\0";

// While a line is read, an unknown part is a number between two Unicode noncharacters. That is plain text to the parser,
// so it survives being quoted, stored in a variable and parsed again by `eval`.
const GAP = /\ufdd0(\d+)\ufdd1/g;

// Here and elsewhere a plain check comes before a pattern, since a hook pays for compiling each one that it reaches.
export function hasGap(text: string): boolean {
  return text.includes("\ufdd0");
}

export function isGap(text: string): boolean {
  return hasGap(text) && /^\ufdd0\d+\ufdd1$/.test(text);
}

export function withUnknown(text: string): string {
  return hasGap(text) ? text.replace(GAP, UNKNOWN) : text;
}

export function publicWord({ text, isGlob }: ShellWord): ShellWord {
  return { text: withUnknown(text), isGlob };
}

/** In characters. Functions, loops and variables can each double the work, and a guard must not hang. */
const WORK_LIMIT = 2_000_000;
const WORK_OF_A_STEP = 20;

/** What has been found in one line so far. */
export class Reading {
  readonly commands: DetailedCommand[] = [];
  readonly redirections: ShellRedirection[] = [];
  readonly loops: DetailedShell["loops"] = [];
  readonly doubts = new Set<string>();
  certain = true;
  private readonly gaps: string[] = [];
  private work = 0;

  /** Stands for a value that we lack. It does not by itself make the line uncertain. */
  gap(written: string): string {
    return `\ufdd0${this.gaps.push(this.asWritten(written)) - 1}\ufdd1`;
  }

  unknown(written: string): string {
    this.certain = false;
    return this.gap(written);
  }

  doubt(reason: string): void {
    this.certain = false;
    this.doubts.add(reason);
  }

  asWritten(text: string): string {
    if (!hasGap(text)) return text;
    return text.replace(GAP, (_gap, index: string) => {
      const written = this.gaps[Number(index)] ?? "";
      this.spend(written.length);
      return written;
    });
  }

  /** Throws a RangeError past the limit, as a stack that overflows does. */
  spend(characters = 0): void {
    this.work += characters + WORK_OF_A_STEP;
    if (this.work > WORK_LIMIT) throw new RangeError();
  }
}
