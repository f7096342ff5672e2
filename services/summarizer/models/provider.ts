/** One request in a provider's wire format. It neither retries nor judges the reply. */
export type Provider = (request: ProviderRequest) => Promise<ProviderReply>;

export interface ProviderRequest {
  model: string;
  system: string;
  user: string;
  /** JSON Schema. */
  schema: Record<string, unknown>;
  maxTokens: number;
  signal: AbortSignal;
}

export interface ProviderReply {
  text: string;
  /** Providers report these as reasons for stopping, not as errors. */
  fault?: 'truncated' | 'refused';
  /** Some compatible servers report none. */
  usage?: Usage;
}

export interface Usage {
  input: number;
  output: number;
}
