import { availableParallelism } from 'node:os';
import {
  getLlama,
  LlamaChat,
  type LlamaEmbeddingContext,
  LlamaLogLevel,
  type LlamaModel,
  readGgufFileInfo,
} from 'node-llama-cpp';
import type { Description } from '../protocol.ts';

const MOST_EMBEDDED_TOKENS = 1024;
// For the marks that a model wants around a text.
const MARK_TOKENS = 4;
const BYTES_A_THREAD = 50e6;

/** One GGUF file, loaded at its first use. */
export class Weights {
  readonly #file: string;
  readonly #mostTokens: number;
  #description?: Promise<Description>;
  #chat?: LlamaChat;
  #embedder?: LlamaEmbeddingContext;

  constructor(file: string, mostTokens: number) {
    this.#file = file;
    this.#mostTokens = mostTokens;
  }

  describe(): Promise<Description> {
    const options = { sourceType: 'filesystem', readTensorInfo: false, logWarnings: false } as const;
    return (this.#description ??= readGgufFileInfo(this.#file, options).then(({ metadata, architectureMetadata }) => {
      const isEmbedding = architectureMetadata.pooling_type !== undefined || /bert/.test(metadata.general.architecture);
      const most = isEmbedding ? MOST_EMBEDDED_TOKENS : this.#mostTokens;
      return { isEmbedding, contextTokens: Math.min(architectureMetadata.context_length ?? most, most) };
    }));
  }

  async chat(): Promise<LlamaChat> {
    if (this.#chat) return this.#chat;
    const { model, ...options } = await this.#load();
    const context = await model.createContext(options);
    return (this.#chat = new LlamaChat({ contextSequence: context.getSequence() }));
  }

  async embed(texts: string[], signal: AbortSignal): Promise<number[][]> {
    const embedder = (this.#embedder ??= await this.#loadEmbedder());
    const room = (await this.describe()).contextTokens - MARK_TOKENS;
    const vectors: number[][] = [];
    for (const text of texts) {
      signal.throwIfAborted();
      const { vector } = await embedder.getEmbeddingFor(embedder.model.tokenize(text.trim() || '.').slice(0, room));
      vectors.push([...vector]);
    }
    return vectors;
  }

  async #loadEmbedder(): Promise<LlamaEmbeddingContext> {
    const { model, ...options } = await this.#load();
    return model.createEmbeddingContext({ ...options, batchSize: options.contextSize });
  }

  async #load(): Promise<{ model: LlamaModel; contextSize: number; threads: number }> {
    const { contextTokens: contextSize } = await this.describe();
    const complaints: string[] = [];
    const llama = await getLlama({
      build: 'never',
      skipDownload: true,
      progressLogs: false,
      logLevel: LlamaLogLevel.error,
      logger: (_, line) => complaints.push(line),
    });
    const model = await llama
      .loadModel({ modelPath: this.#file, gpuLayers: { fitContext: { contextSize } } })
      .catch((error: unknown) => {
        // The error itself says only that loading failed.
        throw complaints[0] ? new Error(complaints[0].trim()) : error;
      });
    // The default is never under four. Threads that share a core, or have little to do, mostly wait for each other.
    const threads = Math.min(llama.cpuMathCores, availableParallelism() - 1, Math.floor(model.size / BYTES_A_THREAD));
    return { model, contextSize, threads: Math.max(threads, 1) };
  }
}
