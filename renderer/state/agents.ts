import { create } from 'zustand';
import type { Renamed } from '../../shared/agent-editor.ts';
import { readAgentFields, setAgentField } from '../../shared/agent-fields.ts';
import { focusOn } from '../app/focus.ts';
import { type AgentRow, nameIn, sameName } from '../agents/rows.ts';
import { refreshCatalog, useApp } from './app.ts';
import {
  closeDocument,
  createDocument,
  editDocument,
  isDirty,
  moveDocument,
  type OpenDocument,
  openDocument,
  saveDocument,
  useDocuments,
} from './documents.ts';
import { call } from './main-process.ts';
import { notify } from './notices.ts';
import { refreshRights } from './rights.ts';

export type SavePlace = 'workspace' | 'home';
export type SideTab = 'rights' | 'test' | 'refine';

/** One request in words, and what came of it. */
export interface Exchange {
  id: string;
  words: string;
  change?: { note: string; before: string; after: string; takenBack?: boolean };
}

/** What goes with an open agent besides its text. */
interface Workbench {
  /** Where it is saved, if it has no file of its own yet. */
  place?: SavePlace;
  exchanges?: Exchange[];
  /** The test chat, and the text that it runs. */
  trial?: { runId: string; text: string };
}

interface AgentsState {
  /** `name` picks one agent of another tool's file. */
  selected?: { file: string; name?: string };
  view: 'form' | 'source';
  tab: SideTab;
  benches: Record<string, Workbench>;
  /** The latest deletion, with any unsaved text, or the latest rename that others followed. */
  news?: { deleted: AgentRow; open?: OpenDocument } | { renamed: Renamed };
}

export const useAgents = create<AgentsState>(() => ({ view: 'form', tab: 'rights', benches: {} }));

useApp.subscribe(({ workspace }, before) => {
  if (workspace !== before.workspace) useAgents.setState({ selected: undefined, benches: {}, news: undefined });
});

export const benchOf = (file: string): Workbench => useAgents.getState().benches[file] ?? {};

export const changeBench = (file: string, fields: Workbench): void =>
  useAgents.setState(({ benches }) => ({ benches: { ...benches, [file]: { ...benches[file], ...fields } } }));

export const selectAgent = (selected: AgentsState['selected']): void => useAgents.setState({ selected });

const openAt = (file: string): OpenDocument | undefined => useDocuments.getState()[file];

export const BLANK_AGENT = '---\nname: ""\ndescription: ""\ntools: [read, list, glob, grep]\n---\n';

/** Nothing is written until it is saved, so its path is only a key. */
export async function createAgent(workspace: string, text: string): Promise<string> {
  const file = await call('newDocumentFile', workspace, 'agents', 'workspace', `draft-${Date.now()}`);
  createDocument(workspace, file, text);
  useAgents.setState({ selected: { file }, view: 'form', tab: 'rights' });
  return file;
}

export function focusName(): void {
  useAgents.setState({ view: 'form' });
  focusOn('agentName');
}

/** An import keeps its name, and so is replaced by its copy. */
export async function duplicateAgent(workspace: string, row: AgentRow, text: string): Promise<void> {
  if (row.imported) {
    const file = await createAgent(
      workspace,
      await call('copyAgent', workspace, { file: row.file, text, name: row.name }),
    );
    changeBench(file, { place: row.source === 'home' ? 'home' : 'workspace' });
  } else {
    const { agents } = useApp.getState().catalog;
    let count = 2;
    while (agents.some(({ name }) => sameName(name, `${row.name}-${count}`))) count++;
    // The form cannot change a file that is indented or lacks a fence, so its copy is written afresh.
    const tidy = readAgentFields(text) ? text : await call('copyAgent', workspace, { file: row.file, text });
    await createAgent(workspace, setAgentField(tidy, 'name', `${row.name}-${count}`));
  }
  focusName();
}

function moveBench(from: string, file: string): void {
  useAgents.setState(({ benches: { [from]: moved = {}, ...others }, selected }) => ({
    benches: { ...others, [file]: moved },
    selected: selected?.file === from ? { ...selected, file } : selected,
  }));
}

/** A new agent gets a file by its name. So does a built-in one, which the file then overrides. */
export async function saveAgent(workspace: string, row: AgentRow): Promise<void> {
  const open = openAt(row.file);
  if (!open || !isDirty(open)) return;
  const name = nameIn(open.text) ?? row.name;
  const oldName = open.saved && (nameIn(open.saved.text) ?? row.name);
  const place = benchOf(row.file).place ?? 'workspace';
  const target = row.needsFile ? await call('newDocumentFile', workspace, 'agents', place, name) : row.file;
  if (!(await saveDocument(row.file, target))) return;
  moveBench(row.file, target);

  if (row.definition && !row.needsFile && !row.imported && oldName && oldName !== name) {
    if (row.off && row.off !== 'file') {
      // Whatever else has the old name, here or in another folder, stays off.
      const isOnlyOne = row.off === 'workspace' && !row.definition.overrides;
      if (isOnlyOne) await call('switchAgent', workspace, { name: oldName, enabled: true, where: row.off });
      await call('switchAgent', workspace, { name, enabled: false, where: row.off });
    }
    // Teams that name an agent which another replaces mean that other.
    if (!row.replaced) await followRename(workspace, target, oldName, name);
  }
  await Promise.all([refreshCatalog(), refreshRights()]);
}

async function followRename(workspace: string, file: string, from: string, to: string): Promise<void> {
  const open = openAt(file);
  const renamed = await call('followRename', workspace, { file, from, to });
  if (open) moveDocument(open, renamed.file);
  moveBench(file, renamed.file);
  await openDocument(workspace, renamed.file);
  renamed.problems.forEach(notify);
  if (renamed.changed.length > 0) useAgents.setState({ news: { renamed } });
}

export async function switchAgent(workspace: string, row: AgentRow): Promise<void> {
  const open = openAt(row.file);
  if (row.off === 'file' && open && readAgentFields(open.text)) {
    const wasClean = !isDirty(open);
    editDocument(row.file, setAgentField(open.text, 'enabled', undefined));
    if (wasClean) await saveDocument(row.file);
  }
  const where = row.source === 'workspace' ? 'workspace' : 'home';
  await call('switchAgent', workspace, { name: row.name, enabled: row.off !== undefined, where });
  await refreshCatalog();
}

/** Deleting an override is how a built-in agent is reset. */
export async function deleteAgent(workspace: string, row: AgentRow): Promise<void> {
  const open = openAt(row.file);
  if (!row.needsFile) await call('deleteDocument', workspace, row.file);
  closeDocument(row.file);
  const { overrides } = row.definition ?? {};
  useAgents.setState({
    selected: overrides?.source === 'builtin' ? { file: overrides.file } : undefined,
    news: { deleted: row, open },
  });
  await refreshCatalog();
}

export async function restoreAgent(workspace: string, row: AgentRow, open: OpenDocument | undefined): Promise<void> {
  if (!row.needsFile) await call('restoreDocument', workspace, row.file);
  if (open) useDocuments.setState({ [row.file]: open });
  await refreshCatalog();
  useAgents.setState({ selected: { file: row.file }, news: undefined });
}
