import { redact } from "../process/secrets";

interface Issue {
  message: string;
  path?: readonly (PropertyKey | { key: PropertyKey })[];
  /** Zod 4 lists here why each branch of a union failed. */
  errors?: Issue[][];
  /** And Zod 3 here. */
  unionErrors?: { issues: Issue[] }[];
}

type Validation = { value: unknown; issues?: undefined } | { issues: readonly Issue[] };

export interface Validator {
  "~standard": { validate(value: unknown): Validation | Promise<Validation> };
}

const MAX_ISSUES = 20;

export function describeIssues(issues: readonly Issue[]): string {
  const lines = [...issues].slice(0, MAX_ISSUES).map(({ message, path = [], errors, unionErrors = [] }) => {
    const where = [...path].map((step) => String(typeof step === "object" ? step.key : step)).join(".");
    const branches = (errors ?? unionErrors.map((branch) => branch.issues)).map(describeIssues).join("; or ");
    return `${where ? `${where}: ` : ""}${message}${branches && ` (${branches})`}`;
  });
  return redact(lines.join("; "));
}
