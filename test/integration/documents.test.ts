import { mkdirSync, readFileSync, rmSync, symlinkSync } from 'node:fs';
import { join } from 'node:path';
import iconv from 'iconv-lite';
import { expect, onTestFinished, test, vi } from 'vitest';
import { createDocuments } from '../../agents/editing/documents.ts';
import { resourcePath } from '../../agents/paths.ts';
import { makeFolders, writeFiles } from '../support/folders.ts';

const AGENT = '.cadre/agents/a.md';
const TEXT =
  '---\nname: 审查员\ndescription: 检查代码中的逻辑错误和安全问题，并给出文件和行号。\n---\n请仔细阅读每一个文件。\n';

function setUp(files) {
  const folders = makeFolders(files);
  onTestFinished(folders.remove);
  const documents = createDocuments({ env: { HOME: join(folders.root, 'user') }, home: folders.home });
  return { ...folders, documents, file: join(folders.workspace, AGENT) };
}

test.each([
  ['a BOM and CRLF', (text) => Buffer.from(`\uFEFF${text.replaceAll('\n', '\r\n')}`)],
  ['UTF-16', (text) => Buffer.from(`\uFEFF${text}`, 'utf16le')],
  ['GBK', (text) => iconv.encode(text, 'gbk')],
  ['mixed line ends', (text) => Buffer.from(text.replace('\n', '\r\n'))],
])('a file with %s keeps its form', async (_, encode) => {
  const { documents, workspace, file } = setUp({ [AGENT]: encode(TEXT) });
  const read = await documents.readDocument(workspace, file);
  expect(read.text).toBe(TEXT);
  expect(await documents.saveDocument(workspace, read)).toEqual(read);
  expect(readFileSync(file)).toEqual(encode(TEXT));
  const text = TEXT.replace('审查员', '评审\nmodel: fast');
  await documents.saveDocument(workspace, { ...read, text });
  expect(readFileSync(file)).toEqual(encode(text));
});

test('a change on disk is never overwritten, and a deletion can be taken back', async () => {
  const { documents, workspace, file } = setUp({ [AGENT]: TEXT });
  const read = await documents.readDocument(workspace, file);
  writeFiles(workspace, { [AGENT]: 'theirs' });
  await expect(documents.saveDocument(workspace, { ...read, text: 'mine' })).rejects.toThrow('documentChanged');
  await expect(documents.saveDocument(workspace, { file, text: 'mine' })).rejects.toThrow('documentChanged');
  await documents.deleteDocument(workspace, file);
  expect(await documents.readDocument(workspace, file)).toBeUndefined();
  await documents.restoreDocument(workspace, file);
  expect(readFileSync(file, 'utf8')).toBe('theirs');
});

test('no name, path or link leads out of the folder', async () => {
  const { documents, workspace, root } = setUp({ [AGENT]: TEXT, 'notes.md': 'notes' });
  const named = (name) => documents.newDocumentFile(workspace, 'agents', 'workspace', name);
  expect(await Promise.all(['../../x', 'A', '..', 'CON', '代码 审查'].map(named))).toEqual(
    ['x', 'a-2', 'new', 'con-1', '代码-审查'].map((stem) => join(workspace, `.cadre/agents/${stem}.md`)),
  );
  const save = (file) => documents.saveDocument(workspace, { file, text: 'x' });
  await expect(save(`${workspace}/.cadre/agents/../../notes.md`)).rejects.toThrow('notADocument');
  await expect(documents.readDocument(workspace, join(workspace, 'notes.md'))).rejects.toThrow('notADocument');
  await expect(save(resourcePath('agents', 'new.md'))).rejects.toThrow('documentBuiltIn');
  symlinkSync(join(workspace, 'notes.md'), join(workspace, '.cadre/agents/link.md'));
  await expect(save(join(workspace, '.cadre/agents/link.md'))).rejects.toThrow('documentLinked');
  mkdirSync(join(root, 'elsewhere'));
  symlinkSync(join(root, 'elsewhere'), join(workspace, '.cadre/teams'));
  await expect(save(join(workspace, '.cadre/teams/t.yaml'))).rejects.toThrow('documentLinked');
});

test('changes are told of, also in folders that come later or come again', async () => {
  const { documents, workspace, home } = setUp();
  const onChange = vi.fn();
  onTestFinished(documents.watchDocuments(workspace, onChange));
  for (const change of [
    () => writeFiles(workspace, { [AGENT]: 'one' }),
    () => writeFiles(workspace, { [AGENT]: 'two' }),
    () => rmSync(join(workspace, '.cadre'), { recursive: true }),
    () => writeFiles(workspace, { [AGENT]: 'three' }),
    () => writeFiles(workspace, { 'ship-team.md': 'team' }),
    () => writeFiles(home, { 'teams/ship.yml': 'team' }),
  ]) {
    onChange.mockClear();
    change();
    await vi.waitFor(() => expect(onChange).toHaveBeenCalled(), 10_000);
  }
});
