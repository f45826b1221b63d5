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

/** One read from stdin; empty at its end. */
export function readChunk(): Buffer {
  const chunk = Buffer.allocUnsafe(65_536);
  try {
    return chunk.subarray(0, readSync(0, chunk));
  } catch (thrown) {
    // Windows reports the end of a pipe as an error.
    if (errorCode(thrown) === "EOF") return chunk.subarray(0, 0);
    throw thrown;
  }
}

export function readStdin(limit: number = MAX_MESSAGE_BYTES): string {
  const chunks: Buffer[] = [];
  for (let size = 0; size <= limit; ) {
    try {
      const chunk = readChunk();
      if (!chunk.length) return Buffer.concat(chunks).toString();
      chunks.push(chunk);
      size += chunk.length;
    } catch (thrown) {
      waitOrRethrow(thrown);
    }
  }
  throw new Error("its input is over the limit of 32 MB");
}

/** One write may take only a part, so this goes on until all of it is out. */
export function writeAll(descriptor: number, text: string): void {
  const bytes = Buffer.from(text);
  for (let written = 0; written < bytes.length; ) {
    try {
      written += writeUnpatched(descriptor, bytes, written);
    } catch (thrown) {
      waitOrRethrow(thrown);
    }
  }
}
