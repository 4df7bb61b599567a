import picomatch from 'picomatch';
import type { AgentDefinition } from '../../shared/agent.ts';
import { isLoopback } from '../../shared/hosts.ts';
import { type Access, type ApprovalReason, BROWSER_LEVELS } from '../../shared/requests.ts';
import type { Autonomy } from '../../shared/settings.ts';
import { isInside, shortPath } from '../files/real-path.ts';
import { isReadOnlyCommand } from './read-only-commands.ts';

/** All that a decision depends on. Paths are real. */
export interface Situation {
  autonomy: Autonomy;
  agent: Pick<AgentDefinition, 'readOnly' | 'writes' | 'workingDir' | 'browser'>;
  workspace: string;
  cwd: string;
  home: string;
  /** The folder that holds the scratch folders of this run's agents. */
  scratch: string;
  allowedHosts: readonly string[];
}

export type Decision =
  | { verdict: 'allow' }
  | { verdict: 'ask'; reason: ApprovalReason; canRemember: boolean }
  | { verdict: 'deny'; cause: string; advice: string };

const ALLOW: Decision = { verdict: 'allow' };
const deny = (cause: string, advice: string): Decision => ({ verdict: 'deny', cause, advice });
const ask = (reason: ApprovalReason): Decision => ({ verdict: 'ask', reason, canRemember: true });
const askEachTime = (reason: ApprovalReason): Decision => ({ verdict: 'ask', reason, canRemember: false });

// What is in these decides what later runs, and with which rights. Some file systems ignore case.
const PROTECTED_FOLDER = /(^|\/)\.(git|cadre)(\/|$)/i;

/** The one place where permission is decided. */
export function decide(access: Access, situation: Situation): Decision {
  switch (access.kind) {
    case 'read':
      return decideRead(access.path, situation);
    case 'write':
      return decideWrite(access.path, situation);
    case 'command':
      return access.unsandboxed
        ? beyond(situation, ask('command'), 'Running outside the sandbox')
        : decideCommand(access.command, situation);
    case 'page':
      return decidePage(access, situation);
    case 'desktop':
      return beyond(situation, askEachTime('desktop'), "Using the user's own desktop");
    case 'host':
      return situation.allowedHosts.includes(access.host)
        ? ALLOW
        : beyond(situation, ask('host'), `Reaching ${access.host}`);
    case 'port':
      return beyond(situation, ask('host'), `Reaching port ${access.port}`);
    case 'device':
      return ask('outside');
    case 'lock':
    case 'delegate':
      return ALLOW;
  }
}

/** Past the workspace only `ask` has a user to turn to; the other levels get just what was granted beforehand. */
function beyond({ autonomy }: Situation, question: Decision, what: string): Decision {
  if (autonomy === 'ask') return question;
  return deny(
    `${what} is not allowed at the autonomy level ${autonomy}.`,
    'Do without it, or tell the user what you need and why.',
  );
}

function decideRead(path: string, situation: Situation): Decision {
  if (isInside(situation.scratch, path)) return ALLOW;
  if (isInside(situation.workspace, path) && !isCadresOwn(path, situation)) return ALLOW;
  return beyond(situation, ask('outside'), `Reading ${path}, which is outside the workspace,`);
}

/** A workspace may hold Cadre's home, as `~` does, or lie inside it. */
const isCadresOwn = (path: string, { home, workspace }: Situation): boolean =>
  isInside(home, path) && (isInside(workspace, home) || !isInside(workspace, path));

function decideWrite(path: string, situation: Situation): Decision {
  const { autonomy, agent, workspace, cwd, scratch } = situation;
  if (agent.readOnly) return deny('You are read-only.', 'Describe the change in your answer.');
  if (isInside(scratch, path)) return ALLOW;
  if (autonomy === 'suggest')
    return deny('The user wants changes proposed, not made.', 'Give the change as a diff in your answer.');

  const inside = isInside(workspace, path);
  const short = shortPath(workspace, path);
  if (agent.workingDir && !isInside(cwd, path))
    return deny(`You may write only in ${cwd}.`, 'Report what else needs changing.');
  if (agent.writes && !(inside && agent.writes.some((glob) => owns(glob, short)))) {
    return deny(`You may write only to: ${agent.writes.join(', ') || 'nothing'}.`, 'Report what else needs changing.');
  }
  if (isCadresOwn(path, situation) || (inside && PROTECTED_FOLDER.test(short))) return askEachTime('protected');
  return inside ? ALLOW : beyond(situation, ask('outside'), `Writing ${path}, which is outside the workspace,`);
}

function owns(glob: string, path: string): boolean {
  const stem = glob.replace(/\/+$/, '');
  return stem !== '' && picomatch.isMatch(path, [stem, `${stem}/**`], { dot: true, nonegate: true });
}

function decideCommand(command: string, { autonomy, agent }: Situation): Decision {
  if (autonomy === 'suggest')
    return deny('The user wants commands proposed, not run.', 'Give the command in your answer.');
  const confined = false;
  if (confined && !isReadOnlyCommand(command)) {
    // Nothing holds a command to an agent's own paths, so a person has to judge it.
    if (!agent.readOnly) return ask('command');
    const advice =
      'Use plain git diff, log, show or status, or ls, cat, grep and the like, with no globs, variables or redirects.';
    return deny('You are read-only, and this command may change something.', advice);
  }
  return ALLOW;
}

function decidePage({ host, level }: Extract<Access, { kind: 'page' }>, situation: Situation): Decision {
  const { agent, autonomy, allowedHosts } = situation;
  if (BROWSER_LEVELS.indexOf(level) > BROWSER_LEVELS.indexOf(agent.browser)) {
    return deny(
      `Your browser level is ${agent.browser}, which does not include ${level}.`,
      'Report what you could not check.',
    );
  }
  if (level !== 'observe' && autonomy === 'suggest') {
    return deny('The user wants actions proposed, not taken.', 'Look at the page, and say what you would do.');
  }
  if (isLoopback(host)) return ALLOW;
  const known = allowedHosts.some((allowed) => allowed.toLowerCase() === host);
  if (level === 'observe') return known ? ALLOW : beyond(situation, ask('host'), `Visiting ${host}`);
  return askEachTime('remoteAction');
}
