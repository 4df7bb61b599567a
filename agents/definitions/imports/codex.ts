import { dirname, resolve } from 'node:path';
import { type Document, openDocument } from '../document.ts';
import { Fields } from '../fields.ts';
import { type Reader, type ReaderContext, type Reading, stemOf } from '../reading.ts';
import { isRecord } from '../syntax/parsed.ts';
import { WRITING_TOOLS } from '../tool-names.ts';
import { agentName, names, oneOf, words } from '../values.ts';
import { Draft, modelIn } from './draft.ts';
import { brokenAmong, eachAgentFile, isConfiguration, lockIfBroken, whyNoAgent } from './files.ts';
import { pathFrom, readReferred } from './references.ts';
import { applyRestrictions } from './restrictions.ts';
import { CODEX_TOOLS, CLAUDE } from './tool-tables.ts';

const sandboxMode = oneOf(['read-only', 'workspace-write', 'danger-full-access']);

/** `role` is its declaration in a configuration, which may give the name and the description. */
function readAgent(fields: Fields, configurations: Document[], role?: Fields): Reading {
  // Its limits on a server's tools are not read, so with any it gets no server.
  const hasServers =
    fields.has('mcp_servers') && !/"(en|dis)abled(_tools"|":false)/.test(JSON.stringify(fields.raw('mcp_servers')));
  const draft = new Draft(fields, hasServers ? [...CODEX_TOOLS, 'mcp'] : CODEX_TOOLS);
  lockIfBroken(draft, configurations);
  applyRestrictions(draft, CLAUDE, []);
  const inherited = configurations.toReversed().map((each) => new Fields(each, each.data, [], fields.notes));
  const giving = (key: string): Fields => [fields, ...inherited].find((each) => each.has(key)) ?? fields;

  const mode = draft.restriction('sandbox_mode', sandboxMode, giving('sandbox_mode'));
  if (mode === 'read-only') draft.remove(WRITING_TOOLS);
  if (mode && mode !== 'danger-full-access') draft.addRules('unsandboxed', [{ match: '*', action: 'ask' }]);
  if (giving('approval_policy').raw('approval_policy') === 'untrusted')
    draft.addRules('command', [{ match: '*', action: 'ask' }]);

  const reading = draft.finish({
    name: fields.get('name', agentName) ?? String(role?.path.at(-1) ?? stemOf(fields.document.file)),
    description: fields.get('description', words) ?? role?.get('description', words),
    instructions: fields.get('developer_instructions', words) ?? '',
    // With no paths of its own, its commands can write nothing in the sandbox, and outside it they need approval.
    writes: mode === 'read-only' ? [] : undefined,
    mcpServers: fields.get('mcp_servers', names),
  });
  return { ...reading, defaultModel: modelIn(giving('model')) };
}

async function readRole(role: Fields, documents: Document[], context: ReaderContext): Promise<Reading> {
  const configurations = documents.filter(isConfiguration);
  const written = role.get('config_file', words);
  if (!role.has('config_file')) return readAgent(role, configurations, role);
  // It should be relative to the configuration, and is often relative to the project.
  const paths = written ? [pathFrom(role, written, context), resolve(dirname(role.document.file), '..', written)] : [];
  const found = await readReferred(role, 'config_file', paths, context);
  if (!found) {
    const notes = role.notes.map((note) => ({ ...note, severity: 'error' as const }));
    return { document: role.document, path: role.path, name: String(role.path.at(-1)), notes };
  }
  const document =
    documents.find(({ file }) => file === found.file) ??
    (await openDocument(role.document.place, found.file, found.text));
  const fields = new Fields(document, document.data, [], role.notes);
  return whyNoAgent(fields, []) ?? readAgent(fields, configurations, role);
}

export const readCodex: Reader = async (documents, context) => {
  const configurations = documents.filter(isConfiguration);
  const roles = configurations.flatMap((document) =>
    Object.entries(isRecord(document.data['agents']) ? document.data['agents'] : {})
      .filter(([, role]) => isRecord(role))
      .map(([name, role]) => new Fields(document, role, ['agents', name])),
  );
  const declared = await Promise.all(roles.map((role) => readRole(role, documents, context)));
  const others = documents.filter((document) => !declared.some((reading) => reading.document === document));
  const required = ['name', 'description', 'developer_instructions'];
  return [
    ...brokenAmong(configurations),
    ...declared,
    ...eachAgentFile(others, required, (fields) => readAgent(fields, configurations)),
  ];
};
