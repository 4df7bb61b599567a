import { mkdirSync, rmSync } from 'node:fs';
import { dirname, join } from 'node:path';
import writeAtomically from 'write-file-atomic';
import { parse, stringify } from 'yaml';
import { z } from 'zod';
import { messageOf, ProblemError, problemOf } from '../../../shared/problems.ts';
import { measureSchema, type TestEntry, type TestFile, testFileSchema } from '../../../shared/profiles/tests.ts';
import { readDefinitionFile } from '../../definitions/definition-file.ts';
import { createFile } from '../../files/overwrite.ts';
import { bytesAt } from '../files.ts';
import { namesIn, sameName } from '../layout.ts';

// Each function takes a profile's folder first.

export const TEST_FOLDERS = ['tests', 'baselines'];

const baselineSchema = measureSchema.extend({
  /** Stands for the test as it was. */
  test: z.string(),
  /** A hash for each file that the folder held. */
  files: z.record(z.string(), z.string()),
});
export type Baseline = z.infer<typeof baselineSchema>;

const baselineFile = (folder: string, name: string): string => join(folder, 'baselines', `${name}.json`);
const logFile = (folder: string, name: string): string => join(folder, 'baselines', `${name}.log.jsonl`);

function testFiles(folder: string): Map<string, string> {
  return new Map(
    namesIn(join(folder, 'tests')).flatMap((file) => {
      const name = /^([^.].*)\.ya?ml$/.exec(file)?.[1];
      return name ? [[name, join(folder, 'tests', file)] as const] : [];
    }),
  );
}

export const testNames = (folder: string): string[] => [...testFiles(folder).keys()];

function fileOf(folder: string, name: string): string {
  const file = testFiles(folder).get(name);
  if (!file) throw new ProblemError('profileTestMissing', { name });
  return file;
}

function checked(file: string, read: () => unknown): TestFile {
  try {
    const test = testFileSchema.parse(read());
    if (test.agent && test.team) throw new Error('agent, team: expected one of the two');
    return test;
  } catch (error) {
    const issues = error instanceof z.ZodError ? error.issues : [];
    const detail = issues.map(({ path, message }) => [path.join('.'), message].filter(Boolean).join(': ')).join('; ');
    throw new ProblemError('profileTestBroken', { file, detail: detail || messageOf(error).split('\n', 1).join() });
  }
}

export async function readTest(folder: string, name: string): Promise<TestFile> {
  const file = fileOf(folder, name);
  const text = (await readDefinitionFile(file)) ?? '';
  return checked(file, () => {
    // A short commit id may be all digits.
    const commit: unknown = parse(text, { schema: 'failsafe' })?.commit;
    return { ...parse(text), commit };
  });
}

export function readBaseline(folder: string, name: string): Baseline | undefined {
  const file = baselineFile(folder, name);
  try {
    const bytes = bytesAt(file);
    return bytes && baselineSchema.parse(JSON.parse(bytes.toString()));
  } catch {
    throw new ProblemError('profileBaselineBroken', { file });
  }
}

export function listTests(folder: string): Promise<TestEntry[]> {
  return Promise.all(
    [...testFiles(folder)].map(async ([name, file]): Promise<TestEntry> => {
      try {
        const baseline = measureSchema.optional().parse(readBaseline(folder, name));
        return { name, file, test: await readTest(folder, name), baseline };
      } catch (error) {
        return { name, file, problem: problemOf(error) };
      }
    }),
  );
}

function removeBaseline(folder: string, name: string): void {
  for (const file of [baselineFile(folder, name), logFile(folder, name)]) rmSync(file, { force: true });
}

export function saveTest(folder: string, name: string, test: Partial<TestFile>): string {
  if (testNames(folder).some((other) => sameName(other, name))) throw new ProblemError('profileTestExists', { name });
  const file = join(folder, 'tests', `${name}.yaml`);
  const text = stringify(checked(file, () => test));
  removeBaseline(folder, name);
  createFile(file, Buffer.from(text));
  return file;
}

export function removeTest(folder: string, name: string): void {
  rmSync(fileOf(folder, name));
  removeBaseline(folder, name);
}

export function saveBaseline(folder: string, name: string, baseline: Baseline, log: string): void {
  // It may have been removed, or its profile renamed, while it ran.
  fileOf(folder, name);
  mkdirSync(dirname(logFile(folder, name)), { recursive: true });
  writeAtomically.sync(logFile(folder, name), log, { mode: 0o600 });
  writeAtomically.sync(baselineFile(folder, name), `${JSON.stringify(baseline, undefined, 2)}\n`);
}
