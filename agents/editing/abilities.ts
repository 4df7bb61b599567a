import { join, parse, resolve } from 'node:path';
import picomatch from 'picomatch';
import { type Ability, VERDICTS } from '../../shared/abilities.ts';
import type { AgentDefinition, ToolName } from '../../shared/agent.ts';
import type { TurnOptions } from '../../shared/engine-api.ts';
import type { Access } from '../../shared/requests.ts';
import { joinRules } from '../definitions/settings.ts';
import { isReadOnlyCommand } from '../harness/commands/read-only.ts';
import { decide } from '../harness/policy.ts';
import { sandboxProblem } from '../harness/sandbox/status.ts';
import type { Situation } from '../harness/situation.ts';
import { loadTerms } from '../orchestrator/plan.ts';
import type { Services } from '../orchestrator/run.ts';

const LOCAL = 'localhost';
const REMOTE = 'some-site.example';
const SOME_FILE = 'some-file';
const SOME_PROGRAM = 'some-program';

// A program that may run can do these, whatever the tools that are meant for them may.
const BY_ANY_PROGRAM: Ability['what'][] = ['writeByShell', 'writeByShellIn'];
const BY_UNCONFINED: Ability['what'][] = ['writeOthers', 'readOutside', 'writeOutside', 'networkBeyondRegistries'];

/** What to ask the policy, and the tools without one of which the question never arises. */
interface Probe extends Omit<Ability, 'verdict'> {
  tools: ToolName[];
  access: Access;
}

/** What an agent could do in this workspace now. Each answer is the policy's own, to a typical call. */
export async function abilitiesOf(
  services: Services,
  workspace: string,
  definition: AgentDefinition,
  options: TurnOptions = {},
): Promise<Ability[]> {
  const { home, env, store } = services;
  const { settings, protectedPaths } = await loadTerms(services, workspace, options);
  const situation: Situation = {
    autonomy: settings.autonomy,
    agent: definition,
    workspace,
    cwd: resolve(workspace, definition.workingDir ?? '.'),
    home,
    scratch: join(home, 'scratch'),
    protectedPaths,
    allowedHosts: [...settings.allowedHosts, ...(definition.allowedHosts ?? [])],
    rules: joinRules(settings.permissions, definition.permissions),
    sandboxed: (await sandboxProblem(env, settings)) === undefined,
    allowUnsandboxed: options.allowUnsandboxed ?? false,
    isGranted: (access) => store.rights.isGranted(workspace, access),
    ownerOf: () => undefined,
  };
  const tools = definition.tools.filter((tool) => tool !== 'task' || settings.limits.depth > 0);
  const probes = [fileProbes, commandProbes, otherProbes].flatMap((probesOf) => probesOf(definition, situation));
  const variables = Object.keys(definition.env ?? {}).join(', ');
  const verdictOn = ({ access, tools: needed }: Pick<Probe, 'tools' | 'access'>): Ability['verdict'] =>
    needed.some((tool) => tools.includes(tool)) ? decide(access, situation).verdict : 'deny';
  const byPrograms = [SOME_PROGRAM, ...ruledCommands(definition, situation).map(({ command }) => command)]
    .filter((command) => !isReadOnlyCommand(command))
    .map((command) => verdictOn(running(command)));
  return [
    ...probes.map((probe): Ability => {
      const { what, detail } = probe;
      const hasWayRound = BY_ANY_PROGRAM.includes(what) || (!situation.sandboxed && BY_UNCONFINED.includes(what));
      const verdicts = [verdictOn(probe), ...(hasWayRound ? byPrograms : [])];
      return { what, detail, verdict: VERDICTS.find((verdict) => verdicts.includes(verdict)) ?? 'deny' };
    }),
    ...(variables ? [{ what: 'env', detail: variables, verdict: 'allow' } as const] : []),
  ];
}

function fileProbes({ tools, writes, workingDir, readOnly }: AgentDefinition, situation: Situation): Probe[] {
  const { workspace, cwd } = situation;
  const readers: ToolName[] = ['read', 'list', 'glob', 'grep'];
  const writers: ToolName[] = ['write', 'edit'];
  const outside = join(parse(workspace).root, 'elsewhere', SOME_FILE);
  const write = (path: string): Access => ({ kind: 'write', path });
  const bounds = writes?.join(', ') ?? workingDir;
  const owned = writes?.[0] === undefined ? join(cwd, SOME_FILE) : join(workspace, exampleOf(writes[0]));
  const changes: Probe[] = bounds
    ? [
        { what: 'writeIn', detail: bounds, tools: writers, access: write(owned) },
        { what: 'writeOthers', tools: writers, access: write(join(workspace, 'elsewhere', SOME_FILE)) },
      ]
    : [{ what: 'write', tools: writers, access: write(owned) }];
  // Taking away the editing tools does not stop a shell from writing, and the list must not suggest that it does.
  const onlyByShell = !readOnly && tools.includes('bash') && !writers.some((tool) => tools.includes(tool));
  const byShell: Probe[] = [
    { what: 'editTools', tools: writers, access: write(owned) },
    { what: bounds ? 'writeByShellIn' : 'writeByShell', detail: bounds, ...running(`touch ${SOME_FILE}`) },
  ];
  const readsByShell = tools.includes('bash') && !readers.some((tool) => tools.includes(tool));
  return [
    readsByShell
      ? { what: 'read', ...running(`cat ${SOME_FILE}`) }
      : { what: 'read', tools: readers, access: { kind: 'read', path: join(cwd, SOME_FILE) } },
    ...(onlyByShell ? byShell : changes),
    { what: 'readOutside', tools: readers, access: { kind: 'read', path: outside } },
    { what: 'writeOutside', tools: writers, access: write(outside) },
  ];
}

/** A path that a glob matches. */
function exampleOf(glob: string): string {
  if (!picomatch.scan(glob).isGlob) return glob;
  return glob
    .replace(/\{([^,}]*)[^}]*\}|\[(.)[^\]]*\]/g, '$1$2')
    .replace(/\*+/g, SOME_FILE)
    .replaceAll('?', 'x');
}

const running = (command: string): Pick<Probe, 'tools' | 'access'> => ({
  tools: ['bash'],
  access: { kind: 'command', command },
});

/** Each command rule that bears on the agent, with a command that it matches. */
function ruledCommands({ rules = [] }: AgentDefinition, situation: Situation): { rule: string; command: string }[] {
  const patterns = rules.flatMap(({ on, patterns }) => (on === 'command' ? patterns.map(({ match }) => match) : []));
  return [...new Set([...Object.values(situation.rules).flat(), ...patterns])]
    .filter((rule) => rule !== '*')
    .map((rule) => ({ rule, command: rule.replace(/[:\s]\*$/, '').replaceAll('*', 'x') }));
}

function commandProbes(definition: AgentDefinition, situation: Situation): Probe[] {
  const ordinary = running(SOME_PROGRAM);
  if (!definition.tools.includes('bash')) return [{ what: 'commands', ...ordinary }];
  const ruled = ruledCommands(definition, situation).map(({ rule, command }): Probe => ({
    what: 'command',
    detail: rule,
    ...running(command),
  }));
  if (definition.readOnly) return [...ruled, { what: 'lookingCommands', ...running('ls') }];
  const unconfined: Probe = {
    what: 'unsandboxed',
    tools: ['bash'],
    access: { kind: 'command', command: SOME_PROGRAM, unsandboxed: true },
  };
  return [
    ...ruled,
    { what: ruled.length > 0 ? 'otherCommands' : 'commands', ...ordinary },
    { what: 'riskyCommands', ...running('rm -rf some-folder') },
    ...(situation.sandboxed ? [unconfined] : []),
  ];
}

function otherProbes({ tools, allowedHosts = [], delegates }: AgentDefinition): Probe[] {
  const reaching = (host: string): Pick<Probe, 'tools' | 'access'> => ({
    tools: ['bash', 'browser'],
    access: { kind: 'host', host: host.toLowerCase().replace('*', 'www') },
  });
  const pages: Probe[] = [
    { what: 'observe', tools: ['browser'], access: { kind: 'page', host: LOCAL, level: 'observe' } },
    { what: 'click', tools: ['browser'], access: { kind: 'page', host: LOCAL, level: 'click' } },
    { what: 'type', tools: ['browser'], access: { kind: 'page', host: LOCAL, level: 'type' } },
    { what: 'actOnSites', tools: ['browser'], access: { kind: 'page', host: REMOTE, level: 'click' } },
  ];
  return [
    ...allowedHosts.map((host): Probe => ({ what: 'host', detail: host, ...reaching(host) })),
    // The sandbox's proxy lets package managers through before it asks the policy.
    { what: tools.includes('bash') ? 'networkBeyondRegistries' : 'network', ...reaching(REMOTE) },
    ...(tools.includes('browser') ? pages : pages.slice(0, 1).map((probe): Probe => ({ ...probe, what: 'browser' }))),
    { what: 'desktop', tools: ['computer'], access: { kind: 'desktop', whole: true } },
    {
      what: delegates?.length ? 'delegateTo' : 'delegate',
      detail: delegates?.join(', '),
      tools: delegates?.length === 0 ? [] : ['task'],
      access: { kind: 'delegate' },
    },
  ];
}
