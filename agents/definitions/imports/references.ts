import { dirname, join, resolve } from 'node:path';
import { isInside, realPath } from '../../files/real-path.ts';
import type { Fields } from '../fields.ts';
import { userFolder } from '../places.ts';
import type { ReaderContext } from '../reading.ts';

/** Whether a workspace's file may use something from beyond the workspace. The user's own files always may. */
function mayUse(fields: Fields, key: string, value: string, context: ReaderContext): boolean {
  const { file, place } = fields.document;
  const field = fields.pathOf(key).join('.');
  if (place.source === 'home' || context.isAllowed({ file, field, value })) return true;
  fields.warn(key, 'needsTrust', { file, field });
  return false;
}

/** The first of `paths` that exists, which the field `key` refers to. */
export async function readReferred(
  fields: Fields,
  key: string,
  paths: string[],
  context: ReaderContext,
): Promise<{ file: string; text: string } | undefined> {
  for (const file of paths) {
    if (!mayInclude(context.workspace, file) && !mayUse(fields, key, file, context)) return undefined;
    const text = await context.read(file);
    if (text !== undefined) return { file, text };
  }
  fields.warn(key, 'agentReferenceMissing', { path: paths[0] ?? '' });
  return undefined;
}

export function mayInclude(workspace: string, file: string): boolean {
  try {
    // What is in these is often secret, and would be sent to the model.
    return isInside(workspace, realPath(workspace, file)) && !/(^|[\\/])\.env[^\\/]*$/i.test(realPath(workspace, file));
  } catch {
    return isInside(workspace, file);
  }
}

export function pathIn(folder: string, written: string, env: NodeJS.ProcessEnv): string {
  const user = userFolder(env);
  return user && written.startsWith('~/') ? join(user, written.slice(2)) : resolve(folder, written);
}

export const pathFrom = ({ document }: Fields, written: string, { env }: ReaderContext): string =>
  pathIn(dirname(document.file), written, env);

/** A text of OpenCode's configuration with its `{file:…}` and `{env:…}` filled in. */
export async function expanded(fields: Fields, key: string, text: string, context: ReaderContext): Promise<string> {
  const pieces: string[] = [];
  for (const piece of text.split(/(\{(?:file|env):[^{}]+\})/, 41)) {
    const [, kind, name = ''] = /^\{(file|env):([^{}]+)\}$/.exec(piece) ?? [];
    if (kind === 'env') pieces.push(mayUse(fields, key, piece, context) ? (context.env[name] ?? '') : '');
    else if (!kind) pieces.push(piece);
    else pieces.push((await readReferred(fields, key, [pathFrom(fields, name, context)], context))?.text.trim() ?? '');
  }
  return pieces.join('');
}
