import { decode } from "@jridgewell/sourcemap-codec";

/** From this line and column of a bundle on, counted from 1, the code is from `place`, or is not the author's. */
export type LineRow = [line: number, column: number, place?: string];

/** A library's code counts as the author's, even inside `node_modules`. `libraries` are their folders. */
export function isAuthorFile(source: string, libraries: readonly string[] = []): boolean {
  const isPlain = (file: string): boolean => !file.includes("node_modules/") && !/^[\w-]+:/.test(file);
  return (
    isPlain(source) ||
    libraries.some((folder) => source.startsWith(`${folder}/`) && isPlain(source.slice(folder.length)))
  );
}

/** Reduces a source map to the author's files and lines, which is about a hundredth of its size. */
export function toLineTable(sourceMap: string, libraries: readonly string[] = []): LineRow[] {
  const { sources, mappings } = JSON.parse(sourceMap) as { sources: string[]; mappings: string };
  const files = sources
    .map((source) => decodeURI(source.replace(/%(?![\da-f]{2})/gi, "%25")))
    .map((source) => (isAuthorFile(source, libraries) ? source : undefined));
  const rows: LineRow[] = [];
  let last: string | undefined;
  decode(mappings).forEach((segments, line) => {
    // Zod alone has tens of thousands of segments, and indexing them is much quicker than destructuring.
    for (const segment of segments) {
      const file = segment.length > 1 ? files[segment[1] ?? 0] : undefined;
      const place = file && `${file}:${(segment[2] ?? 0) + 1}`;
      if (place === last) continue;
      last = place;
      rows.push(place ? [line + 1, segment[0] + 1, place] : [line + 1, segment[0] + 1]);
    }
  });
  return rows;
}

export function placeAt(
  rows: readonly LineRow[],
  line: number,
  column: number,
): { file: string; line: number } | undefined {
  const place = rows.findLast((row) => (row[0] - line || row[1] - column) <= 0)?.[2];
  const colon = place?.lastIndexOf(":") ?? -1;
  return place ? { file: place.slice(0, colon), line: Number(place.slice(colon + 1)) } : undefined;
}

/** The stretches of a bundle that the author wrote, joined. */
export function authorCode(code: string, rows: readonly LineRow[]): string {
  const lineStarts = [0, ...[...code.matchAll(/\n/g)].map(({ index }) => index + 1)];
  const offset = (row: LineRow | undefined): number => (row ? (lineStarts[row[0] - 1] ?? 0) + row[1] - 1 : code.length);
  return rows.map((row, index) => (row[2] ? code.slice(offset(row), offset(rows[index + 1])) : "")).join("");
}
