import { basename } from 'node:path';
import { stringify } from 'yaml';
import type { Finding } from '../../../shared/findings.ts';
import type { Problem } from '../../../shared/problems.ts';
import type { Team } from '../../../shared/teams/schema.ts';
import { prompt } from '../../prompts.ts';
import { type Member, outline, splitPhase } from './outline.ts';
import { type Reading, readYamlTeam } from './yaml.ts';

const MEMBER_TOOLS = ['read', 'write', 'edit', 'list', 'glob', 'grep', 'bash', 'todo'];

const PARALLEL = /^(parallel|concurrent|并行|並行)/i;
const SERIAL = /^(serial|sequential|series|串行|顺序|$)/i;
const DUTIES = /^(?:职责|職責|responsibilit(?:y|ies)|dut(?:y|ies))\s*[:：]\s*/i;

interface Phase {
  parallel: boolean;
  members: Member[];
  words: string;
  line: number;
}

export const isMarkdownTeam = (file: string): boolean => /-team\.md$/i.test(file);

function stepsOf(phases: Phase[]): { line: number; step: Record<string, unknown> }[] {
  const ids = new Set<string>();
  let before: string[] = [];
  return phases.flatMap(({ parallel, members, words, line }) => {
    const steps = members.map(({ name, title, lines }) => {
      const stem = name
        .replace(/[^\p{L}\p{N}_-]+/gu, '-')
        .slice(0, 50)
        .toWellFormed();
      let id = stem;
      for (let number = 2; ids.has(id); number++) id = `${stem}-${number}`;
      ids.add(id);
      const needs = before.length > 0 ? [...before] : undefined;
      if (!parallel) before = [id];
      return { id, title, agent: name, needs, prompt: ['{{input}}\n', words, ...lines].filter(Boolean).join('\n') };
    });
    if (parallel) before = steps.map(({ id }) => id);
    return steps.map((step) => ({ step, line }));
  });
}

/** Members under level-three headings, and `Phase N (serial|parallel): a + b …` lines. With no phase, members go in order. */
export function readMarkdownTeam(file: string, text: string, source: Team['source']): Reading {
  const { name = basename(file).replace(/\.md$/i, ''), members, phases: written } = outline(text);
  const findings: Finding[] = [];
  const note = (line: number, problem: Problem, severity: Finding['severity'] = 'error'): void =>
    void findings.push({ file, line, column: 1, path: [], severity, problem });

  if (members.length === 0) note(1, { code: 'teamNoMembers' });
  const phases = written.flatMap(({ mode, rest, line }): Phase[] => {
    const split = splitPhase(rest, members);
    if (!PARALLEL.test(mode) && !SERIAL.test(mode)) note(line, { code: 'teamBadPhase', params: { mode } });
    else if ('unknown' in split) note(line, { code: 'teamNoSuchMember', params: { name: split.unknown } });
    else return [{ ...split, parallel: PARALLEL.test(mode), line }];
    return [];
  });
  if (findings.length > 0) return { findings, placeOf: () => ({ line: 1, column: 1 }) };
  if (written.length === 0) {
    phases.push(...members.map((member) => ({ parallel: false, members: [member], words: '', line: member.line })));
    note(1, { code: 'teamNoPhases' }, 'warning');
  }
  for (const member of members.filter((each) => !phases.some((phase) => phase.members.includes(each))))
    note(member.line, { code: 'teamIdleMember', params: { name: member.name } }, 'warning');

  const agents = members.map(({ name: member, title = member, lines }) => {
    const description = lines.find((line) => DUTIES.test(line))?.replace(DUTIES, '') ?? title;
    return [
      member,
      { description, tools: MEMBER_TOOLS, instructions: prompt('prompts/team-member', { title, team: name }) },
    ];
  });
  const steps = stepsOf(phases);
  const yaml = stringify(
    { name, agents: Object.fromEntries(agents), steps: steps.map(({ step }) => step) },
    { lineWidth: 0, aliasDuplicateObjects: false },
  );
  const reading = readYamlTeam(file, yaml, source);
  const placeOf: Reading['placeOf'] = ([, index]) => ({ line: steps[Number(index)]?.line ?? 1, column: 1 });
  findings.push(...reading.findings.map((finding) => ({ ...finding, ...placeOf(finding.path) })));
  return { team: reading.team, yaml, findings, placeOf };
}
