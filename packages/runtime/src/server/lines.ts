import { MAX_MESSAGE_BYTES } from "@hostpack/core";

/** Cuts a stream of bytes into lines. An oversized line is reported once and skipped, without being kept. */
export function createLineReader(onLine: (line: string) => void, onOversized: () => void): (chunk: Buffer) => void {
  let held: Buffer[] = [];
  let size = 0;
  const hold = (piece: Buffer): void => {
    if (size > MAX_MESSAGE_BYTES) return;
    size += piece.length;
    if (size <= MAX_MESSAGE_BYTES) held.push(piece);
    else onOversized();
  };

  return (chunk) => {
    let start = 0;
    for (let end = chunk.indexOf(10); end >= 0; end = chunk.indexOf(10, start)) {
      if (size === 0) onLine(chunk.toString("utf8", start, end));
      else {
        hold(chunk.subarray(start, end));
        if (size <= MAX_MESSAGE_BYTES) onLine(Buffer.concat(held).toString());
        held = [];
        size = 0;
      }
      start = end + 1;
    }
    if (start < chunk.length) hold(chunk.subarray(start));
  };
}
