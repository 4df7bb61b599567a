// A model's options, in the words of each API. Any other option could change what is asked, or be refused.
import type { Quirks } from '../../shared/providers.ts';
import type { ModelRequest } from './wire.ts';

interface Tuning {
  sampling: { temperature?: unknown; top_p?: unknown };
  thinking?: boolean;
  effort?: unknown;
  outputTokens?: number;
  /** An imported agent's, which are already in its provider's words. */
  verbatim: { thinking?: unknown; enable_thinking?: unknown };
}

export function tuningOf({ options = {}, model }: ModelRequest, quirks: Quirks): Tuning {
  const given = Object.fromEntries(
    Object.entries(options).map(([key, value]) => [key.replace(/[A-Z]/g, '_$&').toLowerCase(), value]),
  );
  const { temperature, top_p, thinking, enable_thinking, output_tokens, effort } = given;
  const wanted = given['reasoning_effort'] ?? effort;
  const mustThink = quirks.alwaysThinks?.test(model);
  const isSwitch = typeof thinking === 'boolean';
  return {
    sampling: quirks.fixedSampling?.test(model) ? {} : { temperature, top_p },
    thinking: isSwitch && !mustThink ? thinking : undefined,
    effort: wanted === 'none' && mustThink ? undefined : wanted,
    outputTokens: typeof output_tokens === 'number' ? output_tokens : undefined,
    verbatim: { thinking: isSwitch ? undefined : thinking, enable_thinking },
  };
}

const SWITCHES: Record<NonNullable<Quirks['thinkingSwitch']>, (isOn: boolean) => object> = {
  thinking: (isOn) => ({ thinking: { type: isOn ? 'enabled' : 'disabled' } }),
  enable_thinking: (isOn) => ({ enable_thinking: isOn }),
  reasoning: (isOn) => ({ reasoning: { enabled: isOn } }),
  chat_template_kwargs: (isOn) => ({ chat_template_kwargs: { enable_thinking: isOn } }),
};

export function chatTuning(request: ModelRequest, quirks: Quirks, isOpenAi: boolean): object {
  const { sampling, thinking, effort, outputTokens, verbatim } = tuningOf(request, quirks);
  const { thinkingSwitch, cachesOnRequest } = quirks;
  return {
    ...sampling,
    ...verbatim,
    reasoning_effort: thinking === false ? (thinkingSwitch ? undefined : 'none') : effort,
    ...(thinkingSwitch && thinking !== undefined && SWITCHES[thinkingSwitch](thinking)),
    // OpenAI refuses the older name, and most others know only that one.
    [isOpenAi ? 'max_completion_tokens' : 'max_tokens']: outputTokens,
    cache_control: cachesOnRequest?.test(request.model) ? { type: 'ephemeral' } : undefined,
  };
}

export function responsesTuning(request: ModelRequest, quirks: Quirks): object {
  const { sampling, thinking, effort, outputTokens } = tuningOf(request, quirks);
  const level = thinking === false ? 'none' : effort;
  const reasons = level ? level !== 'none' : quirks.usuallyThinks?.test(request.model);
  return {
    // A model that reasons refuses them.
    ...(!reasons && sampling),
    reasoning: level ? { effort: level } : undefined,
    max_output_tokens: outputTokens,
  };
}
