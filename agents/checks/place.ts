import { readdirSync, statSync } from 'node:fs';
import { join } from 'node:path';
import { PLAIN_NAME } from '../../shared/logins.ts';
import { ProblemError } from '../../shared/problems.ts';
import { CADRE_FOLDER } from '../definitions/home.ts';

const folderIn = (workspace: string): string => join(workspace, CADRE_FOLDER, 'checks');

export function checkFile(workspace: string, name: string): string {
  if (!PLAIN_NAME.test(name)) throw new ProblemError('nameNotPlain', { name });
  return join(folderIn(workspace), `${name}.yaml`);
}

/** Misnamed ones too: one that was passed over in silence would count as passed. */
export function listChecks(workspace: string): string[] {
  const folder = folderIn(workspace);
  const files = statSync(folder, { throwIfNoEntry: false })?.isDirectory() ? readdirSync(folder).sort() : [];
  return files.filter((file) => /^[^.].*\.ya?ml$/i.test(file)).map((file) => file.replace(/\.yaml$/, ''));
}
