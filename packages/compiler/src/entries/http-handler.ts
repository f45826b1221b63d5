import type { Handler, HttpFacts, HttpProgram } from "@hostpack/runtime/http";
import { handlerFactory } from "@hostpack/runtime/http";

// The build writes these two before this bundle.
declare const __facts: HttpFacts;
declare function __load(): Promise<Partial<HttpProgram> & { default: HttpProgram }>;

let program: Promise<HttpProgram> | undefined;

function loadProgram(): Promise<HttpProgram> {
  // Runtimes differ on whether an imported CommonJS module has named exports.
  program ??= __load().then((module) => (module.tools ? (module as HttpProgram) : module.default));
  return program;
}

export const createHandler = handlerFactory(__facts, loadProgram, import.meta.url);

let standard: Handler | undefined;

/** Made at the first request, since some runtimes have no environment before it. */
export async function fetch(request: Request): Promise<Response> {
  standard ??= createHandler();
  return standard.fetch(request);
}

export default { fetch };
