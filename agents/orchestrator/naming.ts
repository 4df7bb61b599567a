import { cutMiddle } from '../loop/compaction.ts';
import { prompt } from '../prompts.ts';
import { titleOf } from './drafts.ts';
import type { Stage } from './stage.ts';
import { Voice } from './voice.ts';
import type { Worker } from './worker.ts';

const MOST_CHARACTERS = 2000;

/** The title is asked for beside the work, and given up if the work ends first. */
export async function workAndName(stage: Stage, worker: Worker): ReturnType<Worker['work']> {
  const ended = new AbortController();
  const naming = nameChat(stage, worker.agent, AbortSignal.any([worker.signal, ended.signal]));
  try {
    return await worker.work();
  } finally {
    ended.abort();
    await naming;
  }
}

/** Has the fast model name a new chat whose first message is too long to be its title. Never rejects. */
async function nameChat(stage: Stage, agent: Worker['agent'], signal: AbortSignal): Promise<void> {
  const { run, journal, plan } = stage;
  const { store, secrets } = run.services;
  const [first, second] = journal.historyOf(agent.agentId).messages;
  if (!plan.settings.models.fast || !first || second) return;
  const text = secrets.redact(first.text).trim();
  const isUnnamed = (): boolean => store.getRun(run.id).title === titleOf(text);
  try {
    if (!isUnnamed() || text.replace(/\s+/g, ' ') === titleOf(text)) return;
    const voice = new Voice(stage, agent, signal, { isIncidental: true });
    const messages = [{ role: 'user' as const, text: cutMiddle(text, MOST_CHARACTERS) }];
    const title = await voice.consult({ system: prompt('prompts/title'), messages }, 'fast');
    const [line = ''] = title.trim().split('\n');
    if (isUnnamed()) store.renameRun(run.id, titleOf(line.replace(/^[#*"“「\s]+|[*"”」.。\s]+$/g, '') || text));
  } catch {
    // The start of the message will do.
  }
}
