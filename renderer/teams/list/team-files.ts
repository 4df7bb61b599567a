import { create } from 'zustand';
import { ProblemError } from '../../../shared/problems.ts';
import type { TeamEntry } from '../../../shared/teams/api.ts';
import { setYaml } from '../../../shared/yaml-splice.ts';
import { closeDocument, createDocument, refreshDocuments, useDocuments } from '../../state/documents.ts';
import { call } from '../../state/main-process.ts';
import { folderName } from '../../state/workspace.ts';
import { pin, usePinned } from '../canvas/layout.ts';
import { goTo, showList } from '../place.ts';

export type TeamFile = Pick<TeamEntry, 'file' | 'name'>;
export type Home = 'workspace' | 'home';

export const isMarkdown = (file: string): boolean => /\.md$/i.test(file);

export const stemOf = (file: string): string => folderName(file).replace(/\.\w+$/, '');

/** With any unsaved changes. */
export async function textOf(workspace: string, file: string): Promise<string> {
  const text = (useDocuments.getState()[file] ?? (await call('readDocument', workspace, file)))?.text;
  if (text === undefined) throw new ProblemError('fileUnreadable', { file, detail: 'ENOENT' });
  return text;
}

async function yamlOf(workspace: string, file: string): Promise<string> {
  const text = await textOf(workspace, file);
  if (!isMarkdown(file)) return text;
  const { yaml, findings } = await call('inspectTeam', workspace, { file, text });
  const problem = findings[0]?.problem;
  if (yaml === undefined && problem) throw new ProblemError(problem.code, problem.params);
  return yaml ?? '';
}

/** A free path, which no unsaved team has taken either. */
async function freeFile(workspace: string, home: Home, name: string): Promise<string> {
  for (let count = 1; ; count++) {
    const file = await call('newDocumentFile', workspace, 'teams', home, count > 1 ? `${count} ${name}` : name);
    if (!useDocuments.getState()[file]) return file;
  }
}

/** Opens a blank team, which is written when it is first saved, or saves and opens a copy of `from`. */
export async function createTeam(workspace: string, home: Home, name: string, from?: string): Promise<void> {
  const text = setYaml(from ? await yamlOf(workspace, from) : '', ['name'], name);
  const file = await freeFile(workspace, home, name);
  if (from) await call('saveDocument', workspace, { file, text });
  else createDocument(workspace, file, text);
  pin(file, from ? usePinned.getState()[from] : undefined);
  goTo({ kind: 'file', file });
}

/** The latest deletion, while it can be taken back. */
export const useDeleted = create<{ deleted?: TeamFile & { workspace: string; undo: () => Promise<void> } }>(() => ({}));

export async function deleteTeam(workspace: string, { file, name }: TeamFile): Promise<void> {
  const open = useDocuments.getState()[file];
  const onDisk = !open || open.saved !== undefined;
  if (onDisk) await call('deleteDocument', workspace, file);
  showList();
  closeDocument(file);
  async function undo(): Promise<void> {
    if (onDisk) await call('restoreDocument', workspace, file);
    if (open) useDocuments.setState({ [file]: open });
    useDeleted.setState({ deleted: undefined });
    await refreshDocuments();
  }
  useDeleted.setState({ deleted: { workspace, file, name, undo } });
  await refreshDocuments();
}
