import { randomBytes } from 'node:crypto';
import { readdirSync, readFileSync, renameSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { shortPath } from '../../files/real-path.ts';
import type { Job } from '../shell/job.ts';
import type { AgentView } from './agent-view.ts';
import { appeared } from './imports.ts';
import { entryAt } from './mounts.ts';

// What `git init` and `git clone` write, and a name to commit under. None of it makes git run a program.
const HARMLESS =
  /^(core\.(repositoryformatversion|filemode|bare|logallrefupdates|ignorecase|symlinks|precomposeunicode|autocrlf)|extensions\.(objectformat|refstorage)|user\.(name|email)|remote\.(url|fetch)|branch\.(remote|merge)|(commit|tag)\.gpgsign)$/i;

function setAside(path: string): string {
  renameSync(path, `${path}.disabled-${randomBytes(3).toString('hex')}`);
  return path;
}

function harmlessPart(config: string): string {
  let section = '';
  const isHarmless = (line: string): boolean => {
    const header = /^\[(\w+)(?: "[^"\\]*")?\]$/.exec(line);
    if (header) section = header[1] ?? '';
    return Boolean(header) || line === '' || HARMLESS.test(`${section}.${/^\s*(\w+) = [^\\]*$/.exec(line)?.[1]}`);
  };
  return config.split('\n').filter(isHarmless).join('\n');
}

/** `commondir` sends git elsewhere for its hooks and configuration, and git fails on any placeholder for it. */
function disarmStore(store: string): string[] {
  const file = join(store, 'commondir');
  return entryAt(file) ? [setAside(file)] : [];
}

/**
 * No mount can guard a repository that a command has yet to create, short of forbidding `git init`. So whatever in
 * a new one would run a program is set aside afterwards. Gives the paths concerned.
 */
function disarmNewRepository(dotGit: string): string[] {
  const entry = entryAt(dotGit);
  if (!entry) return [];
  if (!entry.isDirectory()) return [setAside(dotGit)];
  const disarmed = disarmStore(dotGit);

  const hooks = join(dotGit, 'hooks');
  const hooksEntry = entryAt(hooks);
  if (hooksEntry && !(hooksEntry.isDirectory() && readdirSync(hooks).every((name) => name.endsWith('.sample'))))
    disarmed.push(setAside(hooks));

  const config = join(dotGit, 'config');
  const configEntry = entryAt(config);
  const text = configEntry?.isFile() ? readFileSync(config, 'utf8') : '';
  const kept = harmlessPart(text);
  if (configEntry && (!configEntry.isFile() || kept !== text)) {
    disarmed.push(setAside(config));
    writeFileSync(config, kept, { flag: 'wx' });
  }
  return disarmed;
}

/** Beside a process that runs for long, agents that appear are more likely the user's own, unless it names their place. */
function isItsDoing({ id, command, caller }: Job, path: string): boolean {
  return !id || command.includes(shortPath(caller.workspace, path).split('/', 1).join(''));
}

/** When a command has ended: undoes what it did where no mount could stop it. */
export function disarm(job: Job, { store, vacantGit, vacantSettings, imports }: AgentView): void {
  try {
    if (vacantSettings && job.state === 'lingering') {
      job.note('What this left running was stopped, because the folder was empty. Start it with `background`.');
      void job.stop();
    }
    const paths = [
      ...(vacantSettings && entryAt(vacantSettings) ? [setAside(vacantSettings)] : []),
      // A repository that appears beside a background process is more likely the user's own.
      ...(vacantGit && !job.id ? disarmNewRepository(vacantGit) : []),
      ...(imports
        ? appeared(imports)
            .filter((path) => isItsDoing(job, path))
            .map(setAside)
        : []),
      ...(store ? disarmStore(store) : []),
    ];
    if (paths.length > 0)
      job.note(`Commands may not change what git or Cadre runs, so this was set aside: ${paths.join(', ')}.`);
  } catch (error) {
    job.error ??= error;
  }
}
