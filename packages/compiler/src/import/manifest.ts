import { type Json, type JsonObject, note, warning } from "@hostpack/core";
import { asText, asTexts, pruned, slug, without } from "@hostpack/host-kit/read";
import { SEMVER, toPerson } from "../source/package-facts";
import { CONFIG_FILE, type Draft } from "./draft";
import { importerOf, manifestOf } from "./layouts";

const FIRST_VERSION = "0.1.0";
const PACKAGE_KEYS = ["version", "author", "homepage", "repository", "license", "keywords"];
const COMMON_KEYS = ["$schema", "name", "description", "displayName", ...PACKAGE_KEYS];

/** The name unchanged if it is valid, or else the closest valid name. */
export function buildableName(given: string, fallback: string): string {
  return /^(?=.{1,64}$)[a-z\d]+([.-][a-z\d]+)*$/.test(given) ? given : slug(given) || fallback;
}

function toVersion(given: Json | undefined): string {
  const text = String(given ?? "")
    .trim()
    .replace(/^v/i, "");
  if (SEMVER.test(text)) return text;
  const numbers = /^(\d+)(?:\.(\d+))?(?:\.(\d+))?(?![a-z\d])/i.exec(text);
  return numbers
    ? numbers
        .slice(1)
        .map((number = "0") => BigInt(number))
        .join(".")
    : FIRST_VERSION;
}

/** A value is taken from the first layout that has it, and failing that from the catalogues. */
function fieldOf({ original }: Draft, key: string): Json | undefined {
  const holders = [...original.readings.map(({ manifest }) => manifest?.value), ...original.entries];
  return holders.map((holder) => holder?.[key]).find((value) => value !== undefined && value !== null && value !== "");
}

/** What package.json holds for the boxes. */
export function packageFacts(draft: Draft, name: string): JsonObject {
  const given = fieldOf(draft, "version");
  const version = toVersion(given);
  if (version !== given) {
    const had =
      given === undefined ? "has no version" : `has the version ${JSON.stringify(given)}, which is not semantic`;
    const fix = "Raise it with each release: hosts update a plugin only when its version changes.";
    draft.diagnostics.push(
      note("import-adapted", `The original ${had}; this one is ${version}.`, fix, { file: "package.json" }),
    );
  }
  const text = (key: string, inner = ""): string | undefined =>
    asText(fieldOf(draft, key)) ?? asText(Object(fieldOf(draft, key))[inner]);
  const author = toPerson(fieldOf(draft, "author"));
  const keywords = asTexts(fieldOf(draft, "keywords")).filter(Boolean);
  return {
    name,
    version,
    private: true,
    type: "module",
    author: author && { ...author },
    license: text("license", "type"),
    homepage: text("homepage"),
    repository: text("repository", "url"),
    keywords: keywords.length ? keywords : undefined,
  };
}

function describe(draft: Draft, name: string): string {
  const given = asText(fieldOf(draft, "description"));
  if (given?.trim()) return given;
  const [only, second] = draft.original.readings[0].skills;
  const message = "The original has no description, so one was filled in.";
  draft.diagnostics.push(note("import-adapted", message, "Write your own.", { file: CONFIG_FILE }));
  return (!second && only?.description?.split(/(?<=\.)\s/)[0]) || `The ${name} plugin.`;
}

/** The options for `definePlugin`. What a manifest says beyond them goes to `native/`. */
export function importManifests(draft: Draft, name: string): JsonObject {
  const { readings, entries } = draft.original;
  if (name !== readings[0].name) {
    const message = `The plugin ${JSON.stringify(readings[0].name)} is now ${name}, since its name is taken or not every host allows it.`;
    const fix =
      "Hosts put the plugin's name before each part's name, so update text that uses the old one, and tell your users.";
    draft.diagnostics.push(warning("import-adapted", message, fix, { file: CONFIG_FILE }));
  }
  const displayName = asText(fieldOf(draft, "displayName"))?.trim() || undefined;
  const options: JsonObject = { name, displayName, description: describe(draft, name) };
  // A catalogue's entry may hold something for a box whose layout the original lacks; the original's own comes last.
  for (const box of [...draft.layouts.filter((each) => !draft.homes.includes(each)), ...draft.homes]) {
    const reading = draft.readingOf(box) ?? draft.twins.get(box)?.readings[0];
    const fields = reading?.manifest?.value ?? {};
    const split = importerOf(box).manifest(without(fields, COMMON_KEYS), entries);
    Object.assign(options, pruned(split.options));
    const rest = reading && pruned(split.rest);
    if (rest) {
      draft.overlay(box, manifestOf(box), rest);
      const message = `Only this layout's manifest gets ${Object.keys(rest).join(", ")}.`;
      const where = { file: `native/${box}/${manifestOf(box)}`, boxes: [box] };
      // Plain values such as a category change no behaviour, and parts get their own warning.
      const isInert = ([key, value]: [string, unknown]): boolean =>
        [value].flat().every((each) => typeof each === "string" && !each.includes("/")) ||
        reading.languageServers.some(({ path }) => path.includes(key));
      const report = Object.entries(rest).every(isInert) ? note : warning;
      const fix = "If the plugin is of no use without it, set boxes in the config.";
      draft.diagnostics.push(report("import-scoped", message, fix, where));
    }
    const differing = ["name", "version", "description"].filter(
      (key) => fields[key] && fields[key] !== fieldOf(draft, key),
    );
    if (differing.length) {
      const message = `${manifestOf(box)} has a different ${differing.join(" and ")} from ${manifestOf(draft.homes[0])}, whose values are now used in every box.`;
      draft.diagnostics.push(
        note("import-adapted", message, "Check that it suits every host.", { file: CONFIG_FILE, boxes: [box] }),
      );
    }
  }
  return options;
}
