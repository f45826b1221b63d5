import { createRequire } from "node:module";

/** What the author's modules share with the next plugin's: the globals, their members and prototypes, and `process`. */
function sharedObjects(): object[] {
  const globals = Object.values(Object.getOwnPropertyDescriptors(globalThis)).map(({ value }) => value);
  const all = [globalThis, process, process.env, createRequire(process.execPath).cache, ...globals];
  return [...all, ...globals.map((each) => each?.prototype)].filter((each) => Object(each) === each);
}

function stateOf(objects: readonly object[]): unknown[] {
  const state: unknown[] = [process.cwd(), process.getActiveResourcesInfo().includes("Timeout")];
  for (const object of objects) {
    for (const key of Reflect.ownKeys(object)) {
      const { value, get } = Reflect.getOwnPropertyDescriptor(object, key) ?? {};
      state.push(key, get ?? value);
    }
  }
  return state;
}

/** The result removes the globals that were added since, such as Zod's registry, and tells whether all else is as it was. */
export function watchForTraces(): () => boolean {
  const objects = sharedObjects();
  const [names, before] = [new Set(Reflect.ownKeys(globalThis)), stateOf(objects)];
  return () => {
    for (const name of Reflect.ownKeys(globalThis)) if (!names.has(name)) Reflect.deleteProperty(globalThis, name);
    const after = stateOf(objects);
    return after.length === before.length && after.every((each, index) => Object.is(each, before[index]));
  };
}
