import { isSame } from "../record/hash";
import type { Surface } from "../record/record";
import { type Change, change, paired } from "./change";
import { narrowings } from "./schema";

type Setting = Surface["settings"][string];

function mustBeSet(setting: Setting): boolean {
  return setting.required === true && setting.default === undefined;
}

function toSchema({ type, options, min, max }: Setting): Record<string, unknown> {
  return { type, enum: options, minimum: min, maximum: max };
}

function compareSetting(key: string, before: Setting | undefined, after: Setting | undefined): Change[] {
  if (!after) return [change("removed", "major", `Removed the setting ${key}.`)];
  if (!before) {
    return mustBeSet(after)
      ? [change("added", "major", `Added the required setting ${key}, which every user must now set.`)]
      : [change("added", "minor", `Added the setting ${key}.`)];
  }
  const name = `The setting ${key}`;
  const lost = narrowings(toSchema(before), toSchema(after), name);
  if (mustBeSet(after) && !mustBeSet(before)) lost.push(`${name} is now required`);
  if (lost.length) return lost.map((clause) => change("narrowed", "major", `${clause}.`));
  if (!isSame(before.default, after.default))
    return [change("changed", "minor", `${name} now defaults to ${JSON.stringify(after.default) ?? "nothing"}.`)];
  if (narrowings(toSchema(after), toSchema(before)).length)
    return [change("widened", "minor", `${name} accepts more values than before.`)];
  return isSame(before, after) ? [] : [change("changed", "patch", `Changed the setting ${key}.`)];
}

export function compareSettings(before: Surface["settings"], after: Surface["settings"]): Change[] {
  return paired(before, after).flatMap((pair) => compareSetting(...pair));
}
