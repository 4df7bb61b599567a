import { mkdirSync, mkdtempSync, renameSync } from 'node:fs';
import { basename, join } from 'node:path';
import writeAtomically from 'write-file-atomic';
import { messageOf, ProblemError } from '../../shared/problems.ts';
import { errorCode } from '../files/real-path.ts';
import { Versions } from './history/versions.ts';
import { folderOf, isThere, PARTS, profilesFolder, readState, type State, stateFile } from './layout.ts';

// A switch only renames, so links, unknown files and modes go along and no file is ever half there. Each step is noted
// before it begins and can be done twice. All here needs the lock.

export const SET_ASIDE = 'set-aside-';

function note(home: string, state: State): void {
  mkdirSync(profilesFolder(home), { recursive: true, mode: 0o700 });
  writeAtomically.sync(stateFile(home), `${JSON.stringify(state)}\n`);
}

function setAside(path: string, folder: string): void {
  if (isThere(path)) renameSync(path, join(mkdtempSync(join(folder, SET_ASIDE)), basename(path)));
}

function park(home: string, folder: string): void {
  mkdirSync(folder, { recursive: true });
  for (const part of PARTS) {
    // If it is parked already, what is in the home was made after a crash.
    if (isThere(join(folder, part))) setAside(join(home, part), folder);
    else if (isThere(join(home, part))) renameSync(join(home, part), join(folder, part));
  }
}

function bring(home: string, folder: string): void {
  for (const part of PARTS.filter((name) => isThere(join(folder, name)))) {
    setAside(join(home, part), folder);
    renameSync(join(folder, part), join(home, part));
  }
}

export function moveProfile(home: string, from: string, to: string): void {
  if (isThere(folderOf(home, from))) renameSync(folderOf(home, from), folderOf(home, to));
  new Versions(home).reassign(from, to);
}

export function finishPending(home: string): void {
  const { inUse, switches, pending } = readState(home);
  if (!pending) return;
  const { step, to } = pending;
  if (step === 'park') park(home, folderOf(home, inUse));
  else if (step === 'bring') bring(home, folderOf(home, to));
  else moveProfile(home, inUse, to);
  note(home, { inUse: to, switches, pending: step === 'park' ? { step: 'bring', to } : undefined });
  finishPending(home);
}

function begin(home: string, inUse: string, pending: State['pending']): void {
  note(home, { inUse, switches: readState(home).switches + 1, pending });
  finishPending(home);
}

export function switchTo(home: string, to: string): void {
  const from = readState(home).inUse;
  if (to === from) return;
  for (const part of PARTS) setAside(join(folderOf(home, from), part), folderOf(home, from));
  try {
    begin(home, from, { step: 'park', to });
  } catch (error) {
    turnBack(home, from, to);
    throw new ProblemError('profileNotSwitched', { name: to, detail: messageOf(error) });
  }
}

/** What cannot be moved, such as a mounted file, would otherwise stop every later start. */
function turnBack(home: string, from: string, to: string): void {
  const { pending } = readState(home);
  if (pending?.step === 'bring') begin(home, to, { step: 'park', to: from });
  else if (pending) begin(home, from, { step: 'bring', to: from });
}

export function renameInUse(home: string, to: string): void {
  const state = readState(home);
  try {
    begin(home, state.inUse, { step: 'rename', to });
  } catch (error) {
    if (errorCode(error) && isThere(folderOf(home, state.inUse))) note(home, state);
    throw error;
  }
}
