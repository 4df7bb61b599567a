import type { RunSummary } from '../../shared/engine-api.ts';
import type { RunEvent } from '../../shared/events.ts';
import type { ToolCall } from '../../shared/messages.ts';
import { HIDDEN, isDistinctive, spellingsOf } from '../browser/passwords.ts';
import { paced } from '../checkpoints/pace.ts';
import type { Services } from '../orchestrator/run.ts';
import { isSecretName, replaceSecrets } from './secret-patterns.ts';
import { typedSecrets } from './typed-secrets.ts';

// They tie events together, and a provider's are as random as any token.
const IDS = new Set(['id', 'callId', 'requestId', 'messageId', 'agentId', 'parentId', 'runId', 'type', 'kind', 'role']);
const SHORTEST_SOUGHT = 4;

type Change = (text: string, key: string) => string;

/** A run as lines of JSON. A secret that is recognised in one place is removed from every other too. */
export async function asJsonLines(
  summary: RunSummary,
  events: RunEvent[],
  { secrets, env }: Pick<Services, 'secrets' | 'env'>,
): Promise<string[]> {
  const typed = typedSecrets(events);
  const known = new Set([...typed.values()].flat().filter(({ length }) => length >= SHORTEST_SOUGHT));
  function learn(secret: string): string {
    if (isDistinctive(secret)) known.add(secret);
    return HIDDEN;
  }
  // A path such as PWD's is no secret, whatever its name.
  for (const [name, value = ''] of Object.entries(env))
    if (isSecretName(name) && !/^(\/|\w:\\)/.test(value)) learn(value);
  const recognise: Change = (text, key) =>
    text && isSecretName(key) ? learn(text) : replaceSecrets(secrets.redact(text), learn);

  const records = [{ type: 'run', ...summary }, ...events];
  await paced(records, (record) => void lineOf(record, recognise, typed));
  const anyKnown = patternOf([...known].flatMap(spellingsOf));
  const lines: string[] = [];
  await paced(records, (record) => {
    lines.push(lineOf(record, (text, key) => recognise(anyKnown ? text.replace(anyKnown, HIDDEN) : text, key), typed));
  });
  return lines;
}

/** A plain word is matched only as a whole one. */
function patternOf(secrets: string[]): RegExp | undefined {
  const choices = [...new Set(secrets)]
    .sort((a, b) => b.length - a.length)
    .map((secret) => (/^[a-z]+$/i.test(secret) ? `\\b${secret}\\b` : RegExp.escape(secret)));
  return choices.length > 0 ? new RegExp(choices.join('|'), 'g') : undefined;
}

function lineOf(record: object, change: Change, typed: Map<ToolCall, string[]>): string {
  return JSON.stringify(record, function (this: ToolCall, key, value: unknown) {
    // Provider state repeats the reply in a form that cannot be searched.
    if (key === 'replay') return undefined;
    // A private key spans the lines of a diff.
    if (key === 'lines' && Array.isArray(value)) return change(value.join('\n'), key).split('\n');
    if (typeof value !== 'string' || IDS.has(key)) return value;
    return key === 'arguments' ? changeArguments(value, change, typed.get(this) ?? []) : change(value, key);
  });
}

/** Arguments are JSON within JSON, whose escapes would hide a secret's shape. */
function changeArguments(json: string, change: Change, typed: string[]): string {
  try {
    return JSON.stringify(JSON.parse(json), (key, value: unknown) =>
      typeof value === 'string' ? (typed.includes(value) ? HIDDEN : change(value, key)) : value,
    );
  } catch {
    return change(json.replace(/(?<="text"\s*:\s*")(?:[^"\\]|\\.)*/g, HIDDEN), 'arguments');
  }
}
