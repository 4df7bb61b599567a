import { fstatSync } from 'node:fs';
import { text as readAll } from 'node:stream/consumers';
import type { Engine } from '../shared/engine-api.ts';
import { complain, loadWords } from './words.ts';

const PATIENCE_MS = 3000;

/** The words of the command line, then whatever is piped or redirected in, as in `git diff | cadre run review this`. */
export async function readPrompt(
  engine: Engine,
  words: string[],
  { required }: { required: boolean },
): Promise<string> {
  const typed = words.join(' ');
  const input = fstatSync(0);
  // A program that starts Cadre often hands it a socket, and never closes it.
  const isFed = input.isFIFO() || input.isFile() || (required && !typed && !process.stdin.isTTY);
  if (!isFed) return typed;
  const hint = setTimeout(() => void loadWords(engine).then((own) => complain(own.say('readingInput'))), PATIENCE_MS);
  const piped = await readAll(process.stdin).finally(() => clearTimeout(hint));
  return [typed, piped].filter((text) => text.trim()).join('\n\n');
}
