import { BUILT_IN_ADAPTERS } from "../../packages/hosts/src/index";

const entries = BUILT_IN_ADAPTERS.map(async ({ name }) => [
  name,
  (await import(`../../packages/hosts/src/${name}/runtime.ts`)).codec,
]);

/** Each built-in host's codec, by name. */
export const codecs = Object.fromEntries(await Promise.all(entries));
