import { encodingOf, lineAt } from "@hostpack/text";

export interface Secret {
  /** Such as "a GitHub token". */
  kind: string;
  /** The part that stays the same however it is quoted. */
  value: string;
  line: number;
}

const PRIVATE_KEY = "a private key";
/** Only shapes that a provider gives to real credentials: a guess from entropy would cry wolf at every bundle. */
const SHAPES: readonly [kind: string, shape: RegExp][] = [
  // With key material after it: a document that only mentions the header is no secret.
  [
    PRIVATE_KEY,
    /-----BEGIN [A-Z ]*PRIVATE KEY(?: BLOCK)?-----(?:\s|\\+[rn]|[\w-]+: [^\n\\]{0,200}(?=[\n\\])){1,40}([A-Za-z\d+/]{60})/g,
  ],
  ["an AWS access key", /\b(?:AKIA|ASIA)[A-Z2-7]{16}\b/g],
  ["a GitHub token", /(?:gh[pousr]_[A-Za-z0-9]{36}|github_pat_\w{82})\b/g],
  ["a GitLab token", /glpat-[\w-]{20,}/g],
  ["an Anthropic key", /sk-ant-[a-z]+\d\d-[\w-]{80,}/g],
  ["an OpenAI key", /\bsk-[\w-]{20,200}T3BlbkFJ[\w-]{20,}/g],
  ["a Slack token", /xox[abprs]-\d{10,}-[\w-]{20,}/g],
  ["a Stripe key", /[sr]k_live_[A-Za-z0-9]{24,}/g],
  ["an npm token", /\bnpm_[A-Za-z0-9]{36}\b/g],
];
const PLACEHOLDER = /example|your|xxxx|0000|123456|abcdef|placeholder/i;
const CREDENTIALS_NAME =
  /^(\.env(\..+)?|\.netrc|\.pypirc|\.git-credentials|id_(rsa|dsa|ecdsa|ed25519)|.+\.(p12|pfx))$/i;
const DOUBTFUL_NAME = /^(.+\.env|\.env[-_].+|\.envrc(\..+)?|\.dev\.vars|\.pgpass|_netrc)$/i;
const SAMPLE_NAME = /(^|[._-])(example|sample|template|dist|defaults)(\.env)?$/i;

/** Every shape is ASCII, so only UTF-16 needs decoding. */
export function searchableText(data: Uint8Array): string {
  const encoding = encodingOf(data.subarray(0, 3));
  if (encoding.startsWith("utf-16")) return new TextDecoder(encoding).decode(data);
  return Buffer.from(data.buffer, data.byteOffset, data.length).toString("latin1");
}

/** The keys and tokens in a text, each once. */
export function secretsIn(text: string): Secret[] {
  const found = new Map<string, { kind: string; index: number }>();
  for (const [kind, shape] of SHAPES) {
    for (const { 0: whole, 1: value = whole, index } of text.matchAll(shape)) {
      if (!found.has(value) && (kind === PRIVATE_KEY || !PLACEHOLDER.test(value))) found.set(value, { kind, index });
    }
  }
  return [...found].map(([value, { kind, index }]) => ({
    kind,
    value,
    get line(): number {
      return lineAt(text, index);
    },
  }));
}

/** Whether a whole file is credentials. A `"doubtful"` one, such as `prod.env`, may as well be data that a plugin needs. */
export function credentialsFile(name: string, data: Uint8Array): "certain" | "doubtful" | undefined {
  const isSample = SAMPLE_NAME.test(name);
  if (CREDENTIALS_NAME.test(name) && !isSample) return "certain";
  const text = searchableText(data);
  if (name === ".npmrc" && /_(authToken|auth|password)\s*=\s*[^$\s]/.test(text)) return "certain";
  if (text.includes("PRIVATE KEY") && secretsIn(text).some(({ kind }) => kind === PRIVATE_KEY)) return "certain";
  return DOUBTFUL_NAME.test(name) && !isSample ? "doubtful" : undefined;
}
