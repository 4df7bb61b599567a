import type { AgentDefinition } from '../../../shared/agent.ts';
import { isReadOnlyCommand } from '../../harness/commands/read-only.ts';
import { bareRule } from '../../harness/commands/rules.ts';
import type { Situation } from '../../harness/situation.ts';
import { patternsOn, type Probe, type Way } from './probe.ts';

const SOME_PROGRAM = 'some-program';

export const running = (command: string, unsandboxed?: true): Way => ({
  tools: ['bash'],
  access: { kind: 'command', command, unsandboxed },
});

const commandRules = (situation: Situation): string[] =>
  [...new Set([...Object.values(situation.rules).flat(), ...patternsOn(situation, 'command')])].filter(
    (rule) => rule !== '*',
  );

const exampleOf = (rule: string): string =>
  bareRule(rule)
    .replace(/[:\s]\*$/, '')
    .replaceAll('*', 'x');

/** An ordinary command, and one for each rule that bears on the agent. */
export const typicalCommands = (situation: Situation): string[] => [
  SOME_PROGRAM,
  ...commandRules(situation).map(exampleOf),
];

/** A program that may run can do whatever the sandbox lets it, whichever tools are meant for that. */
export const byPrograms = (situation: Situation): Way[] =>
  typicalCommands(situation)
    .filter((command) => !isReadOnlyCommand(command))
    .map((command) => running(command));

export const byUnconfined = (situation: Situation): Way[] => (situation.sandboxed ? [] : byPrograms(situation));

export function commandProbes({ tools, readOnly }: AgentDefinition, situation: Situation): Probe[] {
  if (!tools.includes('bash')) return [{ what: 'commands', ways: [] }];
  const ruled = commandRules(situation).map((rule): Probe => ({
    what: 'command',
    detail: bareRule(rule),
    ways: [running(exampleOf(rule))],
  }));
  if (readOnly) return [...ruled, { what: 'lookingCommands', ways: [running('ls')] }];
  const unconfined = typicalCommands(situation).map((command) => running(command, true));
  return [
    ...ruled,
    { what: ruled.length > 0 ? 'otherCommands' : 'commands', ways: [running(SOME_PROGRAM)] },
    { what: 'riskyCommands', ways: [running('rm -rf some-folder')] },
    ...(situation.sandboxed ? [{ what: 'unsandboxed', ways: unconfined } as const] : []),
  ];
}
