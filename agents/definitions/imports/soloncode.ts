import { type Reader, stemOf } from '../reading.ts';
import { agentName, contextFields, count, flag, names } from '../values.ts';
import { Draft } from './draft.ts';
import { eachAgentFile } from './files.ts';
import { applyRestrictions } from './restrictions.ts';
import { keepListed } from './tool-lists.ts';
import { allIn, SOLONCODE } from './tool-tables.ts';

export const readSolonCode: Reader = (documents) =>
  eachAgentFile(documents, [], (fields) => {
    const draft = new Draft(fields, fields.has('tools') ? allIn(SOLONCODE) : []);
    const mcpTools = fields.has('tools') ? keepListed(draft, 'tools', SOLONCODE) : [];
    applyRestrictions(draft, SOLONCODE, ['disallowedTools', 'permissionRules']);
    const isOff = fields.get('enabled', flag) === false;
    const reading = draft.finish({
      name: fields.get('name', agentName) ?? stemOf(fields.document.file),
      hidden: fields.get('hidden', flag) || undefined,
      maxTurns: fields.get('maxTurns', count),
      autoRethink: fields.get('autoRethink', flag),
      sessionWindowSize: fields.get('sessionWindowSize', contextFields.sessionWindowSize),
      summaryWindowSize: fields.get('summaryWindowSize', count),
      summaryWindowToken: fields.get('summaryWindowToken', count),
      skills: fields.get('skills', names),
      mcpServers: fields.get('mcpServers', names),
      mcpTools: mcpTools.length > 0 ? mcpTools : undefined,
    });
    return { ...reading, isOff };
  });
