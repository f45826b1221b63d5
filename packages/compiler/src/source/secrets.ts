const SECRET_NAME = /^(\.env(\..+)?|\.netrc|\.pypirc|\.git-credentials|id_(rsa|dsa|ecdsa|ed25519)|.+\.(p12|pfx))$/i;
const SAMPLE_NAME = /\.(example|sample|template|dist|defaults)$/i;
/** The header with key material after it: a document that only mentions the header is no secret. */
const PRIVATE_KEY = /-----BEGIN [A-Z ]*PRIVATE KEY( BLOCK)?-----(?:\s|\\n|[\w-]+: [^\n]*\n){1,20}[A-Za-z\d+/]{60}/;

export function hasSecretName(name: string): boolean {
  return SECRET_NAME.test(name) && !SAMPLE_NAME.test(name);
}

export function holdsSecret(name: string, data: Buffer): boolean {
  if (name === ".npmrc") return /_(authToken|auth|password)\s*=\s*[^$\s]/.test(data.toString());
  return data.includes("PRIVATE KEY") && PRIVATE_KEY.test(data.toString("latin1"));
}
