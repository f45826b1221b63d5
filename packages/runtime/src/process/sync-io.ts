import { readSync, writeSync } from "node:fs";
import { MAX_MESSAGE_BYTES } from "@hostpack/core";

// Touching process.stdin or process.stdout loads Node's streams, which costs more than the rest of a hook.
// Kept from before the author's code runs, since stdout is then taken away from it.
const writeUnpatched = writeSync;

export function errorCode(thrown: unknown): string | undefined {
  return (thrown as NodeJS.ErrnoException | undefined)?.code;
}

/** A non-blocking pipe answers EAGAIN while its other end is slow. */
function waitOrRethrow(thrown: unknown): void {
  if (errorCode(thrown) !== "EAGAIN") throw thrown;
  Atomics.wait(new Int32Array(new SharedArrayBuffer(4)), 0, 0, 1);
}

function readInto(buffer: Buffer, offset: number): number {
  try {
    return readSync(0, buffer, offset, buffer.length - offset, null);
  } catch (thrown) {
    // Windows reports the end of a pipe as an error.
    if (errorCode(thrown) === "EOF") return 0;
    throw thrown;
  }
}

/** One read from stdin; empty at its end. */
export function readChunk(): Buffer {
  const chunk = Buffer.allocUnsafe(65_536);
  return chunk.subarray(0, readInto(chunk, 0));
}

export function readStdin(limit: number = MAX_MESSAGE_BYTES): string {
  let buffer = Buffer.allocUnsafe(65_536);
  for (let size = 0; size <= limit; ) {
    try {
      if (size === buffer.length) buffer = Buffer.concat([buffer], size * 2);
      const length = readInto(buffer, size);
      if (!length) return buffer.toString("utf8", 0, size);
      size += length;
    } catch (thrown) {
      waitOrRethrow(thrown);
    }
  }
  throw new Error("its input is over the limit of 32 MB");
}

/** One write may take only a part, so this goes on until all of it is out. */
export function writeAll(descriptor: number, text: string): void {
  if (!text) return;
  const bytes = Buffer.from(text);
  for (let written = 0; written < bytes.length; ) {
    try {
      written += writeUnpatched(descriptor, bytes, written);
    } catch (thrown) {
      waitOrRethrow(thrown);
    }
  }
}
