/** A global symbol, since a test runner may load separate copies for `hostpack` and `hostpack/testing`. */
const ORIGIN = /* @__PURE__ */ Symbol.for("hostpack.origin");

/** A part takes its name from its file. This lets the test kit find that file, given the imported part. */
export function withOrigin<Part extends object>(part: Part): Part {
  return Object.defineProperty(part, ORIGIN, { value: new Error() });
}

/** The call stack at the part's definition. */
export function originOf(part: object): string | undefined {
  return (part as { [ORIGIN]?: Error })[ORIGIN]?.stack;
}
