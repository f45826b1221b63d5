// The conformance suite imports fs.globSync, which Node 20 lacks, and never calls it for a server.
import { register } from "node:module";

const withGlob = "export * from 'node:fs'; export { default } from 'node:fs'; export const globSync = () => [];";
const hook = `export function resolve(specifier, context, next) {
  return specifier === "fs" && context.parentURL?.includes("/conformance/dist/")
    ? { shortCircuit: true, url: ${JSON.stringify(`data:text/javascript,${withGlob}`)} }
    : next(specifier, context);
}`;
register(`data:text/javascript,${encodeURIComponent(hook)}`);
