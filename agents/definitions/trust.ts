import type { AgentDefinition } from '../../shared/agent.ts';
import type { Trust } from '../../shared/engine-api.ts';
import { AUTONOMY_LEVELS, type Settings, type SettingsPatch } from '../../shared/settings.ts';

/** Something from a workspace's own files, split into what applies at once and what waits for trust. */
export interface Split<T> {
  narrowed: T;
  waiting: Trust['waiting'];
}

const waitingIn = (file: string, fields: Record<string, unknown>): Trust['waiting'] =>
  Object.entries(fields)
    .filter(([, value]) => value !== undefined && !(typeof value === 'object' && Object.keys(value ?? {}).length === 0))
    .map(([field, value]) => ({ file, field, value: JSON.stringify(value) }));

/** A variable such as `BASH_ENV` runs code, an allowance skips a question, and a login acts as the user. */
export function splitAgent(agent: AgentDefinition): Split<AgentDefinition> {
  const waiting =
    agent.source === 'workspace'
      ? waitingIn(agent.file, {
          env: agent.env,
          login: agent.login,
          allowedHosts: agent.allowedHosts,
          'permissions.allow': agent.permissions?.allow,
        })
      : [];
  if (waiting.length === 0) return { narrowed: agent, waiting };
  const permissions = agent.permissions && { ...agent.permissions, allow: [] };
  const warnings = waiting.map(({ field }) => ({ code: 'needsTrust' as const, params: { file: agent.file, field } }));
  return {
    narrowed: {
      ...agent,
      env: undefined,
      login: undefined,
      allowedHosts: undefined,
      permissions,
      warnings: [...agent.warnings, ...warnings],
    },
    waiting,
  };
}

export function splitSettings(file: string, layer: SettingsPatch, base: Settings): Split<SettingsPatch> {
  const { autonomy, allowedHosts, permissions, limits: { dollars, minutes, ...limits } = {} } = layer;
  const wider = {
    autonomy:
      autonomy && AUTONOMY_LEVELS.indexOf(autonomy) > AUTONOMY_LEVELS.indexOf(base.autonomy) ? autonomy : undefined,
    allowedHosts,
    'permissions.allow': permissions?.allow,
    'limits.dollars': dollars && dollars > base.limits.dollars ? dollars : undefined,
    'limits.minutes': minutes && minutes > base.limits.minutes ? minutes : undefined,
  };
  const narrowed: SettingsPatch = {
    ...layer,
    autonomy: wider.autonomy ? undefined : autonomy,
    allowedHosts: [],
    permissions: { ...permissions, allow: [] },
    limits: {
      ...limits,
      dollars: Math.min(dollars ?? Infinity, base.limits.dollars),
      minutes: Math.min(minutes ?? Infinity, base.limits.minutes),
    },
  };
  return { narrowed, waiting: waitingIn(file, wider) };
}
