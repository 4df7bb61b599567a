// What Cadre knows of each provider. Nothing else in the code names one.

export const APIS = ['chat', 'responses', 'messages'] as const;
export type Api = (typeof APIS)[number];

/** How a provider departs from its wire format. A pattern is matched against the model's name. */
export interface Quirks {
  /** The field that turns thinking on and off over Chat Completions. */
  thinkingSwitch?: 'thinking' | 'enable_thinking' | 'reasoning' | 'chat_template_kwargs';
  alwaysThinks?: RegExp;
  /** Reasons unless told not to, and refuses a temperature while it does. */
  usuallyThinks?: RegExp;
  fixedSampling?: RegExp;
  textOnly?: RegExp;
  /** Caches only what a request marks. */
  cachesOnRequest?: RegExp;
  /** Refuses a reply in the history that has no `reasoning_content`. */
  wantsReasoning?: true;
  /** Refuses a call in the history that has no thought signature. */
  wantsSignatures?: true;
  plainSchemas?: true;
  /** Hands back as text the calls that it cannot parse. */
  leaksCalls?: true;
  /** May drop what does not fit its context, with no error. */
  cutsSilently?: true;
  /** Leaves the tools out, with no error, where the model's chat template has no place for them. */
  dropsTools?: true;
  forbidsWhenUnpaid?: true;
}

export interface Preset extends Quirks {
  label: string;
  api?: Api;
  /** The usual one first. `NAME` stands for the user's own. */
  urls: string[];
  /** Where the key is looked for. A preset with none is a server on the user's machine. */
  keyVariables?: string[];
  /** For a variable that holds the key of just one of its hosts. */
  keyHosts?: Record<string, string>;
  /** Names another address, which the key in the environment is then meant for. */
  urlVariable?: string;
  /** Offered first, where the provider lists it. */
  suggested?: string;
}

const ALL = /^/;
const OPENAI_REASONERS = /^(o\d|gpt-([5-9]|[1-2]\d))/i;

const presets = {
  openai: {
    label: 'OpenAI',
    api: 'responses',
    urls: ['https://api.openai.com/v1'],
    keyVariables: ['OPENAI_API_KEY'],
    urlVariable: 'OPENAI_BASE_URL',
    suggested: 'gpt-6.2-sol',
    alwaysThinks: /astra/,
    usuallyThinks: OPENAI_REASONERS,
  },
  anthropic: {
    label: 'Anthropic',
    api: 'messages',
    urls: ['https://api.anthropic.com/v1'],
    keyVariables: ['ANTHROPIC_API_KEY'],
    urlVariable: 'ANTHROPIC_BASE_URL',
    suggested: 'claude-opus-5-5',
    alwaysThinks: /opus-5-5/,
  },
  gemini: {
    label: 'Gemini',
    urls: ['https://generativelanguage.googleapis.com/v1beta/openai'],
    keyVariables: ['GEMINI_API_KEY'],
    suggested: 'gemini-3.8-flash',
    wantsSignatures: true,
    plainSchemas: true,
  },
  deepseek: {
    label: 'DeepSeek',
    urls: ['https://api.deepseek.com'],
    keyVariables: ['DEEPSEEK_API_KEY'],
    suggested: 'deepseek-flash',
    thinkingSwitch: 'thinking',
    textOnly: /^deepseek-v4-pro/,
    wantsReasoning: true,
  },
  qwen: {
    label: 'Qwen',
    urls: [
      'https://dashscope-intl.aliyuncs.com/compatible-mode/v1',
      'https://dashscope.aliyuncs.com/compatible-mode/v1',
    ],
    keyVariables: ['DASHSCOPE_API_KEY'],
    suggested: 'qwen3.8-max',
    thinkingSwitch: 'enable_thinking',
  },
  kimi: {
    label: 'Kimi',
    urls: ['https://api.moonshot.ai/v1', 'https://api.moonshot.cn/v1'],
    keyVariables: ['MOONSHOT_API_KEY'],
    suggested: 'kimi-k3',
    thinkingSwitch: 'thinking',
    fixedSampling: ALL,
    wantsReasoning: true,
    forbidsWhenUnpaid: true,
  },
  glm: {
    label: 'GLM',
    urls: [
      'https://api.z.ai/api/paas/v4',
      'https://open.bigmodel.cn/api/paas/v4',
      'https://api.z.ai/api/coding/paas/v4',
      'https://open.bigmodel.cn/api/coding/paas/v4',
    ],
    keyVariables: ['ZAI_API_KEY', 'ZHIPUAI_API_KEY'],
    keyHosts: { ZAI_API_KEY: 'api.z.ai', ZHIPUAI_API_KEY: 'open.bigmodel.cn' },
    suggested: 'glm-5.3',
    thinkingSwitch: 'thinking',
    alwaysThinks: /^glm-5\.3/,
    cutsSilently: true,
  },
  openrouter: {
    label: 'OpenRouter',
    urls: ['https://openrouter.ai/api/v1'],
    keyVariables: ['OPENROUTER_API_KEY'],
    thinkingSwitch: 'reasoning',
    cachesOnRequest: /^~?anthropic\//,
  },
  azure: {
    label: 'Azure OpenAI',
    api: 'responses',
    urls: ['https://NAME.openai.azure.com/openai/v1'],
    keyVariables: ['AZURE_OPENAI_API_KEY'],
    urlVariable: 'AZURE_OPENAI_ENDPOINT',
    // A deployment is named after its model, unless its owner chose otherwise.
    alwaysThinks: /astra/,
    usuallyThinks: OPENAI_REASONERS,
  },
  ollama: { label: 'Ollama', urls: ['http://localhost:11434/v1'], urlVariable: 'OLLAMA_HOST', cutsSilently: true },
  lmstudio: {
    label: 'LM Studio',
    urls: ['http://localhost:1234/v1'],
    urlVariable: 'LMSTUDIO_BASE_URL',
    leaksCalls: true,
    cutsSilently: true,
  },
  llamacpp: {
    label: 'llama.cpp',
    urls: ['http://localhost:8080/v1'],
    urlVariable: 'LLAMACPP_BASE_URL',
    thinkingSwitch: 'chat_template_kwargs',
    leaksCalls: true,
    dropsTools: true,
  },
  vllm: {
    label: 'vLLM',
    urls: ['http://localhost:8000/v1'],
    urlVariable: 'VLLM_BASE_URL',
    thinkingSwitch: 'chat_template_kwargs',
  },
  // Runs in a process of Cadre's own. The address only names it in the record, and is never called.
  embedded: { label: 'GGUF', urls: ['http://embedded.invalid/v1'], thinkingSwitch: 'enable_thinking' },
} satisfies Record<string, Preset>;

export type PresetId = keyof typeof presets;
export const PRESETS: Record<PresetId, Preset> = presets;
export const EMBEDDED = 'embedded';
/** Those that are reached at an address. */
export const PRESET_IDS = Object.keys(presets).filter((id) => id !== EMBEDDED) as PresetId[];
export const isPreset = (id: string | undefined): id is PresetId => id !== undefined && Object.hasOwn(presets, id);
export const quirksOf = (id: PresetId | undefined): Quirks => (id ? PRESETS[id] : {});

export const PROVIDER_KEY_VARIABLES = Object.values(PRESETS).flatMap(({ keyVariables = [] }) => keyVariables);

/** The provider at an address: a service by its host, a server by its usual port. */
export function presetAt(address: string): PresetId | undefined {
  const url = URL.parse(address);
  const isAt = (usual: URL): boolean =>
    usual.port
      ? url?.port === usual.port
      : url?.host === usual.host ||
        (usual.host.startsWith('name.') && url?.host.endsWith(usual.host.slice(4)) === true);
  return PRESET_IDS.find((id) => PRESETS[id].urls.some((usual) => isAt(new URL(usual))));
}
