import type { Engine } from '../../../shared/engine-api.ts';
import { ROOT_AGENT } from '../../../shared/events.ts';
import { DEFAULT_AGENT } from '../../../shared/agent.ts';
import type { NewTest } from '../../../shared/profiles/api.ts';
import { workspaceFolder } from '../../definitions/home.ts';
import { findProfile, folderOf } from '../layout.ts';
import { exclusively } from '../lock.ts';
import { requirePlainName } from '../profiles.ts';
import { resolveCommit } from './folder-copy.ts';
import { saveTest } from './library.ts';
import type { Host } from './trial.ts';

type Draft = Omit<NewTest, 'name' | 'fromRun'>;

/** The chat's first message, with its agent or team and its check. None of the rights that it was given. */
export function draftFrom({ summary, events }: ReturnType<Engine['readRun']>): Draft {
  const turns = events.filter((event) => event.type === 'turn.started').map(({ options }) => options);
  const [{ team, task, maxSteps } = {}] = turns;
  const root = events.filter((event) => event.type === 'agent.created').find(({ agentId }) => agentId === ROOT_AGENT);
  const asked = events.filter((event) => event.type === 'message.added').find(({ sender }) => sender === 'user');
  const agent = root?.definition.name;
  return {
    prompt: asked?.message.text,
    folder: summary.workspace,
    agent: team || agent === DEFAULT_AGENT ? undefined : agent,
    team: team?.name,
    inputs: team?.inputs,
    check: turns[0]?.check ?? (task?.check?.kind === 'command' ? task.check.command : undefined),
    limits: maxSteps ? { steps: maxSteps } : undefined,
  };
}

const said = <T extends object>(fields: T | undefined): Partial<T> =>
  Object.fromEntries(Object.entries(fields ?? {}).filter(([, value]) => value !== undefined)) as Partial<T>;

export async function addTest(
  { home, env }: Host,
  profile: string | undefined,
  name: string,
  given: Draft,
  ofChat: Draft = {},
): Promise<string> {
  requirePlainName(name);
  const recipient = given.agent || given.team ? { agent: undefined, team: undefined, inputs: undefined } : {};
  const test = { ...ofChat, ...recipient, ...said(given) };
  const limits = { ...ofChat.limits, ...said(given.limits) };
  const folder = workspaceFolder(test.folder ?? '.');
  const commit = test.commit && (await resolveCommit(folder, env, test.commit));
  const whole = { ...test, folder, commit, limits: Object.keys(limits).length > 0 ? limits : undefined };
  return exclusively(home, () => saveTest(folderOf(home, findProfile(home, profile)), name, whole));
}
