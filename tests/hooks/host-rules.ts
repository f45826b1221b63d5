import { profileOf } from "../support/hosts";

/** The reason with which the host would stop a PreToolUse call, judging by stdout alone. */
export function denialIn(host, stdout: string): string | undefined {
  const { accepted, denial } = profileOf(host);
  return stdout ? denial(accepted("PreToolUse").parse(JSON.parse(stdout))) : undefined;
}
