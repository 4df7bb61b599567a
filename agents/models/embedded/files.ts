// `<home>/models` holds NAME.gguf, or NAME.path with the place of a file that the user keeps elsewhere.
import { existsSync } from 'node:fs';
import { mkdir, open, readFile, stat, writeFile } from 'node:fs/promises';
import { basename, join, resolve } from 'node:path';
import { messageOf, type Problem, ProblemError } from '../../../shared/problems.ts';

const MAGIC = 'GGUF';

export const gigabytes = (bytes: number): string => (bytes / 1e9).toFixed(1);

const modelsFolder = (home: string): string => join(home, 'models');
export const ownFile = (home: string, model: string): string => join(modelsFolder(home), `${model}.gguf`);
const pointerFile = (home: string, model: string): string => join(modelsFolder(home), `${model}.path`);

/** A name may come from a workspace's files, so it never leads out of the folder. */
export async function fileOf(home: string, model: string): Promise<string | undefined> {
  if (/[/\\]/.test(model)) return undefined;
  if (existsSync(ownFile(home, model))) return ownFile(home, model);
  return readFile(pointerFile(home, model), 'utf8').then(
    (text) => text.trim(),
    () => undefined,
  );
}

/** Tells of the download that a removed model leaves, which would take long to get again. */
export async function leftOver(home: string, model: string): Promise<Problem | undefined> {
  const file = ownFile(home, model);
  if ((await fileOf(home, model)) !== file) return undefined;
  return { code: 'modelFileKept', params: { file, gigabytes: gigabytes((await stat(file)).size) } };
}

export async function requireGguf(file: string): Promise<void> {
  async function head(): Promise<string> {
    // Opening a pipe would wait for ever.
    if (!(await stat(file)).isFile()) return '';
    await using handle = await open(file);
    return (await handle.read(Buffer.alloc(MAGIC.length))).buffer.toString('latin1');
  }
  const found = await head().catch((error: unknown) => {
    throw new ProblemError('ggufUnreadable', { file, detail: messageOf(error).split(',', 1).join() });
  });
  if (found !== MAGIC) throw new ProblemError('notGguf', { file });
}

/** Gives a file a name among the models, with no copy. `pointer` is what was written for that, if anything. */
export async function adopt(
  home: string,
  path: string,
  reserved: string[],
): Promise<{ model: string; pointer?: string }> {
  const file = resolve(path);
  await requireGguf(file);
  const stem = basename(file)
    .replace(/(?<=.)\.gguf$/i, '')
    .replaceAll('\\', '-');
  for (let count = 1; ; count++) {
    const model = count === 1 ? stem : `${stem}-${count}`;
    const taken = await fileOf(home, model);
    if (taken === file) return { model };
    // A file that has been moved takes its name back.
    if ((taken && existsSync(taken)) || reserved.includes(model)) continue;
    await mkdir(modelsFolder(home), { recursive: true });
    await writeFile(pointerFile(home, model), `${file}\n`);
    return { model, pointer: pointerFile(home, model) };
  }
}
