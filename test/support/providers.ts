// What each real service refuses, by its documentation and its users' reports. Each rule gives the reason, or nothing.
import { hash } from 'node:crypto';
import { setUp } from './engine.ts';
import { httpError } from './model.ts';

const replies = ({ messages }) => messages.filter(({ role }) => role === 'assistant');
const everyKey = (value) =>
  typeof value === 'object' && value
    ? Object.entries(value).flatMap(([key, inner]) => [[key, inner], ...everyKey(inner)])
    : [];

/** Stands for Anthropic's signature, which binds thinking to all that came before it. */
const signatureFor = ({ model, system, tools }, messages) =>
  hash('sha1', JSON.stringify([model, system, tools, messages]));

const RESPONSES = ({ path, body }) => [
  path !== '/v1/responses' && 'Function tools with reasoning are not supported in /v1/chat/completions.',
  'max_tokens' in body && "Unsupported parameter: 'max_tokens'.",
  body.reasoning?.effort === 'none' && /astra/.test(body.model) && "'none' is not supported with this model.",
  !body.model.startsWith('gpt-4') &&
    body.reasoning?.effort !== 'none' &&
    'temperature' in body &&
    "Unsupported parameter: 'temperature'.",
  body.tools?.some(({ name, strict }) => !/^[\w-]{1,64}$/.test(name) || strict !== false) &&
    'Invalid schema for function.',
  body.input?.some((item) => item.type === 'reasoning' && !item.encrypted_content) && 'Items are not persisted.',
];

const RULES = {
  openai: RESPONSES,
  azure: RESPONSES,
  anthropic: ({ path, headers, body }) => {
    if (path !== '/v1/messages') return ['This route has no caching.'];
    const blocks = body.messages.flatMap(({ content }) => content);
    const ids = blocks.filter(({ type }) => type === 'tool_use').map(({ id }) => id);
    return [
      !headers['anthropic-version'] && 'anthropic-version: header is required',
      !body.max_tokens && 'max_tokens: Field required',
      'temperature' in body && 'temperature is deprecated for this model',
      body.thinking?.type === 'disabled' && /opus-5-5/.test(body.model) && 'thinking: not for this model',
      ['any', 'tool'].includes(body.tool_choice?.type) && 'tool_choice: may not be forced',
      blocks.some(({ text }) => text?.trim() === '') && 'text content blocks must be non-empty',
      ids.some((id) => !/^[\w-]+$/.test(id)) && 'tool_use.id: String should match pattern',
      new Set(ids).size < ids.length && '`tool_use` ids must be unique',
      body.messages.some(({ role }, at) => role !== (at % 2 ? 'assistant' : 'user')) && 'roles must alternate',
      body.messages.some(({ content }, at) =>
        content.some(({ signature }) => signature && signature !== signatureFor(body, body.messages.slice(0, at))),
      ) && 'Invalid `signature` in `thinking` block',
    ];
  },
  gemini: ({ body }) => [
    replies(body).some(({ tool_calls: calls }) => calls && !calls[0].extra_content?.google?.thought_signature) &&
      'Function call is missing a thought_signature.',
    everyKey(body.tools?.map((tool) => tool.function.parameters)).some(
      ([key, value]) =>
        /^(\$|x-)|^(additionalProperties|const|exclusiveM)/.test(key) || (key === 'type' && Array.isArray(value)),
    ) && 'Invalid JSON payload received. Unknown name.',
    'thinking' in body && 'Unknown name "thinking".',
  ],
  deepseek: ({ body, messages }) => [
    body.tools &&
      replies(body).some((reply) => !reply.reasoning_content) &&
      'The reasoning_content must be passed back.',
    body.thinking && !['enabled', 'disabled'].includes(body.thinking.type) && 'thinking: invalid type',
    body.model === 'deepseek-v4-pro' &&
      messages.some(({ images }) => images.length > 0) &&
      'unknown variant `image_url`',
  ],
  qwen: ({ body }) => [
    !body.stream_options?.include_usage && 'No usage would be sent.',
    'thinking' in body && 'Unknown field.',
  ],
  kimi: ({ body }) => [
    'temperature' in body && 'invalid temperature: only 1 is allowed for this model',
    replies(body).some((reply) => reply.tool_calls && !reply.reasoning_content) && 'reasoning_content is missing',
    body.thinking?.type === 'disabled' &&
      body.model === 'kimi-k3.1-pro' &&
      'invalid thinking: only type=enabled is allowed',
  ],
  glm: ({ body }) => [body.thinking?.type === 'disabled' && body.model === 'glm-5.3' && 'This model always reasons.'],
  openrouter: () => [],
  ollama: ({ body, messages }) => [
    'max_completion_tokens' in body && 'It would be ignored.',
    messages.some(({ images }) => images.some((url) => !url.startsWith('data:'))) && 'invalid image input',
  ],
  lmstudio: () => [],
  llamacpp: () => [],
  vllm: () => [],
};

export const PROVIDERS = Object.keys(RULES);

/** `script` behind a provider's rules. With `refused` empty afterwards, none was broken. */
function strictly(provider, script, refused = []) {
  return async (request) => {
    const message = RULES[provider](request).find(Boolean);
    if (message) refused.push(message);
    if (message) return httpError(400, { message, type: 'invalid_request_error' });
    const reply = await script(request);
    const isSigned = provider === 'anthropic' && reply.reasoning;
    return isSigned ? { ...reply, signature: signatureFor(request.body, request.body.messages) } : reply;
  };
}

/** An engine whose main model is at a mock of `provider`. */
export async function setUpAt(provider, script, { model = 'scripted', settings = {}, env, ...rest } = {}) {
  const refused = [];
  const name = `${model}@${provider}`;
  const key = `key-of-${provider}-0123456789`;
  const world = await setUp(strictly(provider, script, refused), {
    ...rest,
    key,
    env: { CADRE_MODEL: name, OPENAI_BASE_URL: undefined, ITS_KEY: key, ...env },
    settings: ({ url }) => ({
      ...settings,
      providers: { ...settings.providers, [provider]: { baseUrl: url, keyVariable: 'ITS_KEY' } },
    }),
  });
  return { ...world, name, refused };
}
