import type { RuleList } from '../../../shared/agent.ts';
import type { Document } from '../document.ts';
import { Fields } from '../fields.ts';
import { type Reader, type Reading, stemOf } from '../reading.ts';
import { agentName, anyMap, count, names, oneOf, words } from '../values.ts';
import { Draft } from './draft.ts';
import { eachAgentFile, isConfiguration, lockIfBroken } from './files.ts';
import { applyLists, applyRestrictions } from './restrictions.ts';
import { keepListed } from './tool-lists.ts';
import { allIn, CLAUDE, QODER, type ToolTable } from './tool-tables.ts';

const isolation = oneOf(['worktree']);

function applySettings(draft: Draft, table: ToolTable, settings: Document[]): void {
  for (const document of settings) {
    const shared = new Fields(document, document.data, [], draft.fields.notes);
    draft.restriction('permissions', anyMap, shared);
    applyLists(draft, table, shared.within('permissions'));
  }
}

function readAgent(fields: Fields, table: ToolTable, settings: Document[], delegateRules?: RuleList[]): Reading {
  const draft = new Draft(fields, [...allIn(table), ...(fields.has('memory') ? ['memory'] : [])]);
  const mcpTools = keepListed(draft, 'tools', table);
  applyRestrictions(draft, table, ['disallowedTools', 'permissionMode']);
  lockIfBroken(draft, settings);
  applySettings(draft, table, settings);
  if (fields.has('hooks')) fields.warn('hooks', 'agentFieldInert', { field: 'hooks' });
  return draft.finish({
    name: fields.get('name', agentName) ?? stemOf(fields.document.file),
    instructions: fields.document.body ?? fields.get('instructions', words) ?? '',
    delegateRules,
    maxTurns: fields.get('maxTurns', count),
    isolation: fields.get('isolation', isolation),
    skills: fields.get('skills', names),
    mcpServers: fields.get('mcpServers', names),
    mcpTools: mcpTools.length > 0 ? mcpTools : undefined,
  });
}

/** What its settings deny or ask about holds for its agents, and for whoever they delegate to. */
export const readClaude: Reader = (documents) => {
  const settings = documents.filter(isConfiguration);
  const delegateRules = Draft.rulesForAnyAgent(settings, (anyAgent) => applySettings(anyAgent, CLAUDE, settings));
  return eachAgentFile(documents, ['name', 'description'], (fields) =>
    readAgent(fields, CLAUDE, settings, delegateRules),
  );
};

/** Its Markdown is laid out as Claude Code's, and its YAML has the instructions as a field. */
export const readQoder: Reader = (documents) =>
  eachAgentFile(documents, ['name'], (fields) => readAgent(fields, QODER, []));
