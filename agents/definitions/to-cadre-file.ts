import { Document, isSeq, visit } from 'yaml';
import type { AgentDefinition } from '../../shared/agent.ts';

/** The text of a Cadre agent file with the same rights. */
export function toCadreFile(definition: AgentDefinition): string {
  const { name, description, notFor, model, tools, readOnly, browser, instructions, ...rest } = definition;
  // What is left says where the definition came from, and is no field of a file.
  const { source: _s, file: _f, format: _t, writtenModel: _m, warnings: _w, ...placed } = rest;
  const { blockedBy: _b, overrides: _o, adjustedBy: _a, ...others } = placed;
  // The shell brings the one, and naming a server the other.
  const unwanted = [
    ...(tools.includes('bash') && !tools.includes('process') ? ['process'] : []),
    ...((others.mcpServers || others.mcpTools) && !tools.includes('mcp') ? ['mcp'] : []),
  ];
  const document = new Document(
    {
      name,
      description,
      notFor,
      model,
      // It comes with the shell.
      tools: tools.filter((tool) => tool !== 'process'),
      disallowedTools: unwanted.length > 0 ? unwanted : undefined,
      readOnly: readOnly || undefined,
      browser: browser === 'type' ? undefined : browser,
      ...others,
      delegateRules: tools.includes('task') ? others.delegateRules : undefined,
    },
    { aliasDuplicateObjects: false },
  );
  visit(document, {
    Map: (_, map) => void (map.flow = map.has('match') && map.has('action')),
    Pair(_, { key, value }) {
      if (String(key) === 'tools' && isSeq(value)) value.flow = true;
    },
  });
  return `---\n${document.toString({ lineWidth: 0, flowCollectionPadding: false })}---\n\n${instructions}\n`;
}
