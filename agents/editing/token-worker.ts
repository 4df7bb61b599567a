// A thread of its own, since loading the vocabulary takes a good part of a second.
import { parentPort } from 'node:worker_threads';
import { countTokens } from 'gpt-tokenizer/encoding/o200k_base';

// Instructions may quote a marker such as `<|endoftext|>`, which is then only text.
const AS_TEXT = { disallowedSpecial: new Set<string>() };

parentPort?.on('message', (texts: string[]) =>
  // oxlint-disable-next-line unicorn/require-post-message-target-origin -- a thread's port has no origin.
  parentPort?.postMessage(texts.map((text) => countTokens(text, AS_TEXT))),
);
