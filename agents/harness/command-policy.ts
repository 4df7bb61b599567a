import { posix } from 'node:path';
import type { Access } from '../../shared/requests.ts';
import { isInside } from '../files/real-path.ts';
import { parseCommand, within } from './commands/parse.ts';
import { isReadOnlyCommand } from './commands/read-only.ts';
import { deletesRepository, isRisky } from './commands/risks.ts';
import { applyRules } from './commands/rules.ts';
import { ALLOW, askEachTime, type Decision, deny, PROPOSE } from './decision.ts';
import { ask, beyond, type Situation } from './situation.ts';

type CommandAccess = Extract<Access, { kind: 'command' }>;

export function decideCommand(access: CommandAccess, situation: Situation): Decision {
  const { autonomy, agent, sandboxed, allowUnsandboxed } = situation;
  const script = parseCommand(access.command);
  const ruled = applyRules(script, situation.rules);
  const confined = sandboxed && !access.unsandboxed;

  if (ruled?.verdict === 'deny')
    return deny(
      `The rule "${ruled.rule}" forbids this command.`,
      'Do not get the same effect another way. Report what is left.',
    );
  if (agent.readOnly && !confined && !isReadOnlyCommand(access.command)) {
    return deny(
      'You are read-only, and this command may change something.',
      'Use git diff, log, show or status, or ls, cat, grep and the like, with no redirects.',
    );
  }
  if (autonomy === 'suggest') return PROPOSE;
  if (script.parts.some(deletesRepository)) return askEachTime('repository');
  if (sandboxed && access.unsandboxed && !(autonomy === 'auto' && allowUnsandboxed)) {
    return beyond(
      situation,
      ask(access, access.server ? 'serverStart' : 'unsandboxed', situation),
      'Running outside the sandbox',
    );
  }
  if (ruled?.verdict === 'ask') return ask(access, 'rule', situation, ruled.rule);
  if (ruled?.verdict === 'allow') return ALLOW;
  if (!confined) return decideUnconfined(access, situation);

  const isThrowaway = (path: string, folder: string): boolean => {
    const target = posix.resolve(situation.cwd, within(folder, path));
    return !path.startsWith('~') && isInside(situation.scratch, target);
  };
  const risky = autonomy === 'ask' && !agent.readOnly && script.parts.some((part) => isRisky(part, isThrowaway));
  return risky ? ask(access, 'risky', situation) : ALLOW;
}

function decideUnconfined(access: CommandAccess, situation: Situation): Decision {
  const { autonomy, agent, allowUnsandboxed } = situation;
  // Nothing now holds a command to an agent's own paths, so a person has to judge it.
  const mayStray = (agent.writes !== undefined || agent.workingDir !== undefined) && !isReadOnlyCommand(access.command);
  if (autonomy === 'auto' && allowUnsandboxed && !mayStray) return ALLOW;
  return ask(access, access.server ? 'serverStart' : 'noSandbox', situation);
}
