import { resolve } from 'node:path';
import { z } from 'zod';
import { isInside } from '../../files/real-path.ts';
import type { Document } from '../document.ts';
import { Fields } from '../fields.ts';
import { type Reader, type Reading, rejected } from '../reading.ts';
import { agentName, anyMap, count, words } from '../values.ts';
import { Draft, modelIn } from './draft.ts';
import { applyRestrictions } from './restrictions.ts';
import { keepListed } from './tool-lists.ts';
import { allIn, SUB_AGENTS } from './tool-tables.ts';

function readAgent(fields: Fields, workspace: string): Reading {
  const { document, path, notes } = fields;
  const name = fields.get('name', agentName);
  if (!name) {
    fields.report({ path: fields.pathOf('name'), detail: 'expected a name' }, 'agentFileBroken', 'error');
    return { document, path, name: path.join('.'), notes };
  }
  const draft = new Draft(fields, fields.has('permissions') ? allIn(SUB_AGENTS) : []);
  if (fields.has('permissions')) keepListed(draft, 'permissions', SUB_AGENTS);
  applyRestrictions(draft, SUB_AGENTS, [], ['permissions']);
  const workingDir = draft.restriction('working_dir', words) || undefined;
  if (workingDir && !isInside(workspace, resolve(workspace, workingDir)))
    fields.warn('working_dir', 'agentBadFolder', { file: document.file, path: workingDir });
  fields.get('constraints', anyMap);
  return draft.finish({
    name,
    instructions: fields.check('description', words).value ?? '',
    maxTurns: fields.within('constraints').get('max_turns', count),
    workingDir,
  });
}

function readFile(document: Document, workspace: string): Reading[] {
  if (document.problem) return [rejected(document, document.problem)];
  const top = new Fields(document);
  const agent = top.within('agent');
  const { value: entries = [], faults } = agent.check('sub_agents', z.array(z.unknown()));
  const [fault] = [...top.check('agent', anyMap).faults, ...faults];
  if (fault) {
    top.report(fault, 'agentFileBroken', 'error');
    return [{ document, path: [], name: 'sub_agents', notes: top.notes }];
  }
  const defaultModel = modelIn(agent);
  return entries.map((entry, index) => ({
    ...readAgent(new Fields(document, entry, [...agent.pathOf('sub_agents'), index]), workspace),
    defaultModel,
  }));
}

/** The file has other uses, and counts only if it has this shape. */
export const readSubAgents: Reader = (documents, { workspace }) =>
  documents.filter(({ text }) => /sub[-_]?agents/i.test(text)).flatMap((document) => readFile(document, workspace));
