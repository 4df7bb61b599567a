import { isLoopback } from '../../shared/hosts.ts';
import { type Access, BROWSER_LEVELS } from '../../shared/requests.ts';
import { isImportPath } from '../definitions/guarded.ts';
import { loginsFolder } from '../definitions/home.ts';
import { isInProfiles } from '../profiles/layout.ts';
import { isInside, shortPath } from '../files/real-path.ts';
import { hasTool } from '../mcp/names.ts';
import { decideCommand } from './command-policy.ts';
import { ALLOW, askEachTime, type Decision, deny, PROPOSE } from './decision.ts';
import { type Rule, ruleForAddress, ruleForCommand, ruleForMcpTool, ruleForPath } from './ordered-rules.ts';
import { owns } from './owned-paths.ts';
import { ask, beyond, type Situation } from './situation.ts';

// What is in these decides what later runs, and with which rights. Some file systems ignore case.
const PROTECTED_FOLDER = /(^|\/)\.(git|cadre)(\/|$)/i;

const CHECK_FILE = /^\.cadre\/checks\/[^/]+\.yaml$/;

/** The one place where permission is decided. */
export function decide(access: Access, situation: Situation): Decision {
  return withoutAsking(narrowed(decideByKind(access, situation), access, situation), situation);
}

/** For an agent whose file says that it never asks. */
export function withoutAsking(decision: Decision, { agent }: Pick<Situation, 'agent'>): Decision {
  return decision.verdict === 'ask' && agent.neverAsks
    ? deny('This needs approval, and you may not ask for it.', 'Do without it, or say in your answer what is left.')
    : decision;
}

/** An agent's ordered rules can add a refusal or a question, and never spare it one. */
function narrowed(decision: Decision, access: Access, situation: Situation): Decision {
  const rule = decision.verdict === 'deny' ? undefined : ruleFor(access, situation);
  if (rule?.action === 'deny')
    return deny(
      `The rule "${rule.match}" forbids this.`,
      'Do not get the same effect another way. Report what is left.',
    );
  if (!rule || decision.verdict !== 'allow') return decision;
  return access.kind === 'command'
    ? ask(access, 'rule', situation, rule.match)
    : { verdict: 'ask', reason: 'rule', canRemember: false, detail: rule.match };
}

function ruleFor(access: Access, situation: Situation): Rule | undefined {
  const { agent, workspace, scratch, sandboxed } = situation;
  if (access.kind === 'command') return ruleForCommand(access.command, sandboxed && !access.unsandboxed, situation);
  if (access.kind === 'fetch') return ruleForAddress(agent, access.host, access.url);
  if (access.kind === 'mcp') return ruleForMcpTool(agent, access.server, access.tool);
  const isFile = access.kind === 'read' || access.kind === 'write';
  return isFile && !isInside(scratch, access.path)
    ? ruleForPath(agent, access.kind, workspace, access.path)
    : undefined;
}

function decideByKind(access: Access, situation: Situation): Decision {
  switch (access.kind) {
    case 'read':
      return decideRead(access, situation);
    case 'write':
      return decideWrite(access, situation);
    case 'command':
      return decideCommand(access, situation);
    case 'page':
      return decidePage(access, situation);
    case 'password':
      return decidePassword(access, situation);
    case 'hosts':
      return decideHosts(access.hosts, situation);
    case 'host':
      return decideHost(access.host, situation);
    case 'fetch':
      return isLoopback(access.host) ? ALLOW : decideHost(access.host, situation);
    case 'mcp':
      return decideMcp(access, situation);
    case 'port':
      return beyond(situation, ask(access, 'port', situation), `Reaching port ${access.port} of the user's machine`);
    case 'device':
      if (situation.agent.readOnly) return READ_ONLY;
      return situation.autonomy === 'suggest' ? ONLY_PROPOSALS : ask(access, 'device', situation);
    case 'desktop':
      return decideDesktop(access, situation);
    case 'lock':
    case 'delegate':
      return ALLOW;
  }
}

const READ_ONLY = deny('You are read-only.', 'Describe the change in your answer.');
const LOGINS_ARE_PRIVATE = deny("Saved logins are the user's alone.", 'Do without it.');
const PROFILES_ARE_PRIVATE = deny("Profiles and their history are the user's alone.", 'Say what you would change.');
const ONLY_PROPOSALS = deny('The user wants actions proposed, not taken.', 'Look, and say what you would do.');

/** A workspace may hold Cadre's home, as `~` does, or lie inside it. */
const isCadresOwn = (path: string, { home, workspace }: Situation): boolean =>
  isInside(home, path) && (isInside(workspace, home) || !isInside(workspace, path));

/** The folder that the agent's copy was made of, if that holds `path`. Copies are in Cadre's home. */
const originalOf = (path: string, { original, home }: Situation): string | undefined =>
  original && isInside(original, path) && !isInside(home, path) ? original : undefined;

function decideRead(access: Extract<Access, { kind: 'read' }>, situation: Situation): Decision {
  const { path } = access;
  if (isInside(loginsFolder(situation.home), path)) return LOGINS_ARE_PRIVATE;
  if (isInside(situation.scratch, path)) return ALLOW;
  if (isInside(situation.workspace, path) && !isCadresOwn(path, situation)) return ALLOW;
  if (situation.skillFolders?.some((folder) => isInside(folder, path))) return ALLOW;
  // A copy's dependencies are links to there. Rules on paths are about the copy, and would not hold there.
  if (originalOf(path, situation) && !situation.agent.rules) return ALLOW;
  return beyond(situation, ask(access, 'outside', situation), `Reading ${path}, which is outside the workspace,`);
}

function decideWrite(access: Extract<Access, { kind: 'write' }>, situation: Situation): Decision {
  const { path } = access;
  const { autonomy, agent, workspace, cwd, scratch } = situation;
  if (agent.readOnly) return READ_ONLY;
  if (isInside(loginsFolder(situation.home), path)) return LOGINS_ARE_PRIVATE;
  if (isInProfiles(situation.home, path)) return PROFILES_ARE_PRIVATE;
  if (isInside(scratch, path)) return ALLOW;

  if (originalOf(path, situation))
    return deny("That is in the user's own folder, and you work in a copy of it.", `Make your change in ${workspace}.`);

  const inside = isInside(workspace, path);
  const short = shortPath(workspace, path);
  const report = 'Report what else needs changing.';
  if (agent.workingDir && !isInside(cwd, path)) return deny(`You may write only in ${cwd}.`, report);
  if (agent.writes && !(inside && owns(agent.writes, short)))
    return deny(`You may write only to: ${agent.writes.join(', ') || 'nothing'}.`, report);
  const owner = inside && situation.ownerOf(short);
  if (owner) return deny(`${short} belongs to ${owner}, which is at work on it.`, report);

  const cadresOwn = isCadresOwn(path, situation);
  if (autonomy === 'suggest' && inside && !cadresOwn) return PROPOSE;
  // A recording holds only what was allowed, and is replayed with no more rights than an agent has.
  if (access.check && inside && !cadresOwn && CHECK_FILE.test(short)) return ALLOW;
  const isProtected =
    cadresOwn ||
    (inside && (PROTECTED_FOLDER.test(short) || isImportPath(workspace, path))) ||
    situation.protectedPaths.some((own) => isInside(own, path) && !isInside(own, workspace));
  if (autonomy !== 'suggest' && isProtected) return askEachTime('protected');
  return inside && !cadresOwn
    ? ALLOW
    : beyond(situation, ask(access, 'outside', situation), `Writing ${path}, which is outside the workspace,`);
}

function decideDesktop({ whole }: Extract<Access, { kind: 'desktop' }>, situation: Situation): Decision {
  const { readOnly, writes, workingDir } = situation.agent;
  // Nothing could hold it to its limits there.
  if (whole && (readOnly || writes || workingDir))
    return deny("An agent that may not write everywhere may not use the user's own desktop.", 'Report this.');
  const consent = !whole && situation.allowDesktop ? ALLOW : askEachTime(whole ? 'wholeDesktop' : 'desktop');
  return beyond(situation, consent, "Using the user's own desktop");
}

/** A server runs outside the sandbox, and what it says of its own tools is not believed. */
function decideMcp(access: Extract<Access, { kind: 'mcp' }>, situation: Situation): Decision {
  const { server, tool = '*' } = access;
  if (!hasTool(situation.agent, server, access.tool))
    return deny(`You have no tool ${server}/${tool}.`, 'Search for those that you have.');
  const question = situation.isGranted({ kind: 'mcp', server }) ? ALLOW : ask(access, 'mcp', situation);
  const hint =
    situation.autonomy === 'auto' ? `, unless the user runs \`cadre servers --allow ${server}/${tool}\`,` : '';
  return beyond(situation, question, `Calling ${server}/${tool}${hint}`);
}

function decideHost(host: string, situation: Situation): Decision {
  const listed = situation.allowedHosts.some((allowed) => {
    const name = allowed.toLowerCase();
    return name.startsWith('*.') ? host.endsWith(name.slice(1)) : host === name;
  });
  return listed ? ALLOW : beyond(situation, ask({ kind: 'host', host }, 'host', situation), `Reaching ${host}`);
}

function decideHosts(hosts: string[], situation: Situation): Decision {
  const decisions = hosts.map((host) => decideHost(host, situation));
  if (decisions.every(({ verdict }) => verdict === 'allow')) return ALLOW;
  return beyond(situation, { verdict: 'ask', reason: 'pageHosts', canRemember: true }, `Reaching ${hosts.join(', ')}`);
}

function decidePage(access: Extract<Access, { kind: 'page' }>, situation: Situation): Decision {
  const { host, level } = access;
  const { agent, autonomy } = situation;
  if (BROWSER_LEVELS.indexOf(level) > BROWSER_LEVELS.indexOf(agent.browser)) {
    return deny(
      `Your browser level is ${agent.browser}, which does not include ${level}.`,
      'Report what you could not check.',
    );
  }
  if (level !== 'observe' && autonomy === 'suggest') return ONLY_PROPOSALS;
  if (access.script && agent.login !== undefined)
    return deny('A script could read the saved login that you work under.', 'Use the other actions.');
  if (isLoopback(host)) return ALLOW;
  // A level includes those below it.
  const isGranted = BROWSER_LEVELS.slice(Math.max(1, BROWSER_LEVELS.indexOf(level))).some((each) =>
    situation.isGranted({ kind: 'page', host, level: each }),
  );
  if (isGranted && autonomy !== 'suggest') return ALLOW;
  if (level === 'observe') return decideHost(host, situation);
  return { verdict: 'ask', reason: level === 'click' ? 'remoteClick' : 'remoteType', canRemember: true };
}

/** No level includes it. Only `auto` does, for local pages, where it lets an agent try the login form that it wrote. */
function decidePassword(access: Extract<Access, { kind: 'password' }>, situation: Situation): Decision {
  const typing = decidePage({ kind: 'page', host: access.host, level: 'type' }, situation);
  if (typing.verdict === 'deny') return typing;
  return isLoopback(access.host) && situation.autonomy === 'auto' ? ALLOW : ask(access, 'password', situation);
}
