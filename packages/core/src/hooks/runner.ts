// What a host's own process and the plugin's hook runner say to each other.

export interface RunnerRequest {
  id: number;
  /** A hook bundle, from the plugin's root. */
  file: string;
  /** The payload as JSON. Without it the bundle is only loaded, and nothing is answered. */
  input?: string;
}

export interface RunnerResponse {
  id: number;
  /** The codec's answer, which is empty for no opinion. */
  answer?: string;
  /** Why there is no answer. */
  failure?: string;
}
