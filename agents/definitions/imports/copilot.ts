import { type Reader, stemOf } from '../reading.ts';
import { agentName, flag, list, names } from '../values.ts';
import { Draft } from './draft.ts';
import { eachAgentFile } from './files.ts';
import { applyRestrictions } from './restrictions.ts';
import { keepListed } from './tool-lists.ts';
import { allIn, COPILOT } from './tool-tables.ts';

export const readCopilot: Reader = (documents) =>
  eachAgentFile(documents, ['description'], (fields) => {
    const draft = new Draft(fields, allIn(COPILOT));
    const mcpTools = keepListed(draft, 'tools', COPILOT);
    applyRestrictions(draft, COPILOT, []);
    const agents = draft.restriction('agents', list);
    if (agents && !agents.includes('*')) draft.delegateOnlyTo(agents);
    if (fields.has('hooks')) fields.warn('hooks', 'agentFieldInert', { field: 'hooks' });
    const isHidden = fields.get('disable-model-invocation', flag) ?? fields.get('infer', flag) === false;
    return draft.finish({
      name: fields.get('name', agentName) ?? stemOf(fields.document.file),
      hidden: isHidden || undefined,
      mcpServers: fields.get('mcp-servers', names),
      mcpTools: mcpTools.length > 0 ? mcpTools : undefined,
    });
  });
