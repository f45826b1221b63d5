/** A stretch of a word. Only `bare` text takes part in braces, only `split` text is split, and `quoted` text is no glob. */
export interface Piece {
  text: string;
  mode: "bare" | "split" | "quoted";
  /** It is the second or a later value of `"$@"`. */
  startsWord?: boolean;
}

const MAX_WORDS = 1000;
const MAX_PIECES = 1000;

function isMark(piece: Piece | undefined, mark: string): boolean {
  return piece?.mode === "bare" && piece.text === mark;
}

/** The values of `1..9`, `01..10..2` or `a..f`, up to one more than a word may have. */
function sequence(text: string): string[] | undefined {
  const match = /^(?:([-+]?\d+)\.\.([-+]?\d+)|([a-zA-Z])\.\.([a-zA-Z]))(?:\.\.[-+]?(\d+))?$/.exec(text);
  if (!match) return undefined;
  const [, first = "", last = "", firstLetter, lastLetter, step] = match;
  const [from, to] = [firstLetter?.charCodeAt(0) ?? Number(first), lastLetter?.charCodeAt(0) ?? Number(last)];
  const stride = (Number(step) || 1) * (to < from ? -1 : 1);
  const width = [first, last].some((end) => /^-?0\d/.test(end)) ? Math.max(first.length, last.length) : 0;
  return Array.from({ length: Math.min(Math.floor((to - from) / stride), MAX_WORDS) + 1 }, (_none, index) => {
    const value = from + index * stride;
    if (firstLetter) return String.fromCharCode(value);
    return value < 0 ? `-${String(-value).padStart(width - 1, "0")}` : String(value).padStart(width, "0");
  });
}

/** The words that the braces which open at `start` stand for, if they close and hold a choice. */
function expandAt(pieces: readonly Piece[], start: number): Piece[][] | undefined {
  const cuts = [start];
  for (let at = start + 1, depth = 0; at < pieces.length; at++) {
    if (isMark(pieces[at], "{")) depth++;
    else if (isMark(pieces[at], ",") && !depth) cuts.push(at);
    else if (isMark(pieces[at], "}") && depth) depth--;
    else if (isMark(pieces[at], "}")) {
      const only = at === start + 2 ? pieces[start + 1] : undefined;
      const choices =
        cuts.length > 1
          ? cuts.map((cut, index) => pieces.slice(cut + 1, cuts[index + 1] ?? at))
          : sequence(only?.mode === "bare" ? only.text : "")?.map((text): Piece[] => [{ text, mode: "bare" }]);
      if (choices) return choices.map((choice) => [...pieces.slice(0, start), ...choice, ...pieces.slice(at + 1)]);
    }
  }
  return undefined;
}

/** Each `{`, `,` and `}` must be a piece of its own. Gives nothing when the words would be too many. */
export function expandBraces(pieces: Piece[], spend: (work: number) => void): Piece[][] | undefined {
  const done: Piece[][] = [];
  const pending = [pieces];
  for (let next = pending.pop(); next; next = pending.pop()) {
    let words: Piece[][] | undefined;
    for (let at = 0; at < next.length && !words; at++) {
      // Bash leaves a leading {} alone, for the sake of find.
      if (!isMark(next[at], "{") || (at === 0 && isMark(next[1], "}"))) continue;
      if (next.length > MAX_PIECES) return undefined;
      spend(next.length);
      words = expandAt(next, at);
    }
    if (words) pending.push(...words.reverse());
    else done.push(next);
    if (done.length + pending.length > MAX_WORDS) return undefined;
  }
  return done;
}
