import { CODE_GROUPS, type Diagnostic, error } from "@hostpack/core";
import { suggest } from "@hostpack/host-kit/read";

/** An error for each code to ignore that does not exist, since a misspelt one would silently do nothing. */
export function unknownCodes(ignore: readonly string[], file?: string): Diagnostic[] {
  const codes = Object.values(CODE_GROUPS).flatMap(Object.keys);
  return ignore
    .filter((code) => !codes.includes(code))
    .map((code) =>
      error(
        "check-option-invalid",
        `"${code}" is not a diagnostic code.`,
        suggest(code, codes, "Copy the code from the warning."),
        { file },
      ),
    );
}

/** Errors cannot be switched off. */
export function isIgnored({ code, severity }: Diagnostic, ignore: readonly string[]): boolean {
  return severity !== "error" && ignore.includes(code);
}
