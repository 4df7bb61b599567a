import { existsSync, mkdirSync, rmSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { app } from 'electron';

export const HIDDEN = '--hidden';

/** Whether Cadre should start in the tray alone. macOS passes a login item no arguments. */
export const isLoginLaunch = (): boolean =>
  process.argv.includes(HIDDEN) || (process.platform === 'darwin' && app.getLoginItemSettings().wasOpenedAtLogin);

const launchArguments = (): string[] => [
  ...process.argv.filter((word) => word === '--no-sandbox'),
  ...(app.isPackaged ? [] : [app.getAppPath()]),
  HIDDEN,
];

// Electron has no login items on Linux, where the convention is a desktop entry in this folder.
const autostartFile = (): string => join(app.getPath('appData'), 'autostart', 'cadre.desktop');

/** A desktop entry escapes twice: once for the quoted argument, and once for the value that holds it. */
const execLine = (words: string[]): string =>
  words
    .map((word) => `"${word.replace(/["`$\\]/g, String.raw`\$&`)}"`)
    .join(' ')
    .replaceAll('\\', '\\\\')
    .replaceAll('\n', String.raw`\n`)
    .replaceAll('%', '%%');

export function startsAtLogin(): boolean {
  if (process.platform === 'linux') return existsSync(autostartFile());
  return app.getLoginItemSettings({ args: launchArguments() }).openAtLogin;
}

export function setStartAtLogin(wanted: boolean): void {
  if (process.platform !== 'linux') return app.setLoginItemSettings({ openAtLogin: wanted, args: launchArguments() });
  const file = autostartFile();
  if (!wanted) return rmSync(file, { force: true });
  const { APPIMAGE, CADRE_HOME } = process.env;
  const home = CADRE_HOME ? ['env', `CADRE_HOME=${CADRE_HOME}`] : [];
  const command = execLine([...home, APPIMAGE ?? process.execPath, ...launchArguments()]);
  mkdirSync(dirname(file), { recursive: true });
  writeFileSync(file, `[Desktop Entry]\nType=Application\nName=Cadre\nExec=${command}\n`);
}
