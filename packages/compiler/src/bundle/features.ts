// Code that ships in boxes may put one of these labels on a statement that only a plugin with the feature can reach.
// Each bundle is prebuilt with and without those statements, and a box gets the form that fits its plugin.

export type Feature =
  /** The config declares a secret setting. */
  | "SECRETS"
  /** The author's code can start a process. */
  | "PROCESSES"
  /** Hooks share a process, or one runs in a thread, in the background or under the watchdog. */
  | "COORDINATION"
  /** A hook runs after a tool. */
  | "TOOL_OUTPUT"
  /** A hook runs at a stop, a compaction or the end of a session. */
  | "ENDINGS"
  /** A tool has an output schema, or may return `content()`. */
  | "RICH_RESULTS"
  /** The server has questions, resources or resident hooks. */
  | "BEYOND_TOOLS";

/** Only `false` leaves a feature out. */
export type FeatureUse = Partial<Record<Feature, boolean>>;

/** The labels in each bundle. Every one doubles the number of its forms. */
const LABELS: Record<string, readonly Feature[]> = {
  hook: ["PROCESSES", "COORDINATION"],
  "hook-extras": ["SECRETS", "COORDINATION"],
  codec: ["TOOL_OUTPUT", "ENDINGS"],
  server: ["SECRETS", "PROCESSES", "RICH_RESULTS", "BEYOND_TOOLS"],
  script: ["SECRETS"],
};

function labelsIn(name: string): readonly Feature[] {
  return LABELS[name.replace(/^codec-of-.*/, "codec")] ?? [];
}

export function unusedFeatures(name: string, use: FeatureUse): Feature[] {
  return labelsIn(name).filter((feature) => use[feature] === false);
}

/** One use for each form of a bundle. */
export function everyUse(name: string): FeatureUse[] {
  return labelsIn(name).reduce<FeatureUse[]>(
    (uses, feature) => uses.flatMap((use) => [use, { ...use, [feature]: false }]),
    [{}],
  );
}

/** The name of the form that fits `use`, such as `script.no-secrets`. */
export function formName(name: string, use: FeatureUse): string {
  return [name, ...unusedFeatures(name, use).map((feature) => `no-${feature.toLowerCase()}`)].join(".");
}
