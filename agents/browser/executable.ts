import { accessSync, constants, statSync } from 'node:fs';
import { delimiter, isAbsolute, join, resolve } from 'node:path';
import { ProblemError } from '../../shared/problems.ts';
import { installCommand, thisSystem } from './install.ts';

const NAMES = [
  'google-chrome-stable',
  'google-chrome',
  'chromium',
  'chromium-browser',
  'microsoft-edge',
  'chrome',
  'msedge',
];

function isExecutable(path: string): boolean {
  try {
    accessSync(path, constants.X_OK);
    return statSync(path).isFile();
  } catch {
    return false;
  }
}

export function findOnPath(name: string, env: NodeJS.ProcessEnv): string | undefined {
  const file = process.platform === 'win32' && !name.endsWith('.exe') ? `${name}.exe` : name;
  // A relative entry would let whatever folder Cadre was started in supply the program.
  const folders = (env['PATH'] ?? env['Path'] ?? '').split(delimiter).filter(isAbsolute);
  return folders.map((folder) => join(folder, file)).find(isExecutable);
}

/** Where the makers' installers put a browser. */
function standardPlaces(env: NodeJS.ProcessEnv): string[] {
  const under = (roots: (string | undefined)[], paths: string[]): string[] =>
    paths.flatMap((path) => roots.flatMap((root) => (root ? [join(root, path)] : [])));
  switch (process.platform) {
    case 'darwin':
      return under(
        ['/', env['HOME']],
        ['Google Chrome', 'Chromium', 'Microsoft Edge'].map((app) => `Applications/${app}.app/Contents/MacOS/${app}`),
      );
    case 'win32':
      return under(
        // A copy of the environment no longer ignores the case of its names.
        Object.keys(env).flatMap((name) => (/^(localappdata|programfiles(\(x86\))?)$/i.test(name) ? [env[name]] : [])),
        [
          'Google/Chrome/Application/chrome.exe',
          'Chromium/Application/chrome.exe',
          'Microsoft/Edge/Application/msedge.exe',
        ],
      );
    default:
      return ['/opt/google/chrome/chrome', '/opt/microsoft/msedge/msedge', '/snap/bin/chromium'];
  }
}

/** The browser that the user chose, by path or by name, or else the first one installed. */
export function findBrowser(chosen: string | undefined, env: NodeJS.ProcessEnv): string {
  if (chosen) {
    const path = /[/\\]/.test(chosen) ? resolve(chosen) : findOnPath(chosen, env);
    if (path === undefined || !isExecutable(path)) throw new ProblemError('browserMissing', { path: chosen });
    return path;
  }
  const found = NAMES.map((name) => findOnPath(name, env)).find(Boolean) ?? standardPlaces(env).find(isExecutable);
  if (found !== undefined) return found;
  const command = installCommand(thisSystem(findOnPath('brew', env) !== undefined));
  throw command ? new ProblemError('noBrowser', { command }) : new ProblemError('noBrowserPackage');
}
