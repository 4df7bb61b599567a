import { readFileSync, statSync } from 'node:fs';
import { MAX_DEFINITION_BYTES } from '../../shared/limits.ts';
import { messageOf, ProblemError } from '../../shared/problems.ts';
import { errorCode } from '../files/real-path.ts';
import { decodeText } from '../files/text.ts';

/** The text of a settings or agent file, or nothing when there is no such file. */
export async function readDefinitionFile(file: string): Promise<string | undefined> {
  try {
    const stats = statSync(file, { throwIfNoEntry: false });
    if (!stats) return undefined;
    if (!stats.isFile()) throw new Error('not a file');
    if (stats.size <= MAX_DEFINITION_BYTES) return (await decodeText(readFileSync(file))).text;
  } catch (error) {
    throw new ProblemError('fileUnreadable', { file, detail: errorCode(error) ?? messageOf(error) });
  }
  throw new ProblemError('fileTooLarge', { file, megabytes: MAX_DEFINITION_BYTES / 1e6 });
}

export const lineAt = (text: string, offset: number): number => text.slice(0, offset).split('\n').length;
