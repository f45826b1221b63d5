import { building } from "./building";

interface Described {
  /** Tells the user what to enter. */
  description: string;
  /** A short label. Default: made from the key. */
  title?: string;
  /** Reading it fails, with a message on how to set it, until the user has. */
  required?: boolean;
}

/**
 * One value that the plugin's user can set.
 * @example const token: Setting = { type: "string", description: "Your API token.", secret: true, required: true };
 */
export type Setting = Described &
  (
    | { type: "string"; default?: string; options?: readonly string[]; secret?: false }
    | { type: "string"; secret: true; default?: never; options?: never }
    | { type: "number"; default?: number; min?: number; max?: number; secret?: never }
    | { type: "boolean"; default?: boolean; secret?: never }
    | { type: "list"; default?: readonly string[]; secret?: never }
  );

type ValueOf<S extends Setting> = S extends { options: readonly (infer Option)[] }
  ? Option
  : { string: string; number: number; boolean: boolean; list: readonly string[] }[S["type"]];

/**
 * The values behind some descriptors. One with neither a default nor `required` may be `undefined`.
 * @example type Values = Settings<{ limit: { type: "number"; description: string; default: 10 } }>;
 */
export type Settings<Descriptors extends Record<string, Setting>> = {
  readonly [Key in keyof Descriptors]: Descriptors[Key] extends { default: unknown } | { required: true }
    ? ValueOf<Descriptors[Key]>
    : ValueOf<Descriptors[Key]> | undefined;
};

/** Makes each setting a getter, so that it is read when the code runs and never when the plugin is built. */
export function lazySettings<Descriptors extends Record<string, Setting>>(
  descriptors: Descriptors,
  read: (key: string, setting: Setting) => unknown,
): Settings<Descriptors> {
  const settings = {};
  for (const [key, setting] of Object.entries(descriptors)) {
    Object.defineProperty(settings, key, { enumerable: true, get: () => read(key, setting) });
  }
  return settings as Settings<Descriptors>;
}

/** The environment variable that sets a setting in every host: `apiKey` of `lab-kit` is `LAB_KIT_API_KEY`. */
export function settingVariable(plugin: string, key: string): string {
  return `${plugin}_${key.replace(/([a-z\d])([A-Z])/g, "$1_$2")}`.replace(/\W/g, "_").toUpperCase();
}

/** `defineSettings` outside a box: in the build, or in a test that imports a part. */
export function declareSettings<Descriptors extends Record<string, Setting>>(
  descriptors: Descriptors,
): Settings<Descriptors> {
  building.__hostpackDeclare?.(descriptors);
  return lazySettings(descriptors, (key, setting) => {
    if (building.__hostpackDeclare) {
      throw new Error(
        `The setting "${key}" is read while the plugin is built, when it has no value. Read it inside run().`,
      );
    }
    if (setting.required && setting.default === undefined) {
      throw new Error(`The setting "${key}" has a value only in a built box. Test it through hostpack/testing.`);
    }
    return setting.default;
  });
}
