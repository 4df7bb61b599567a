import { existsSync, readFileSync } from 'node:fs';
import { parseEnv } from 'node:util';

// By the distribution's own id, and then those that it says it is like. Ubuntu's Chromium is a snap, and Mint's is not.
const ON_LINUX: [RegExp, string][] = [
  [/^ubuntu$/, 'sudo snap install chromium'],
  [/^(debian|linuxmint)$/, 'sudo apt-get update && sudo apt-get install chromium'],
  [/^fedora$/, 'sudo dnf install chromium'],
  [/^(rhel|centos)$/, 'sudo dnf install epel-release && sudo dnf install chromium'],
  [/^arch$/, 'sudo pacman -S chromium'],
  [/suse/, 'sudo zypper install chromium'],
  [/^alpine$/, 'sudo apk add chromium'],
  [/^nixos$/, 'nix-env -iA nixos.chromium'],
];

export interface System {
  platform: NodeJS.Platform;
  /** The text of `/etc/os-release`. */
  release: string;
  isRoot: boolean;
  hasBrew: boolean;
}

export const thisSystem = (hasBrew: boolean): System => ({
  platform: process.platform,
  release: existsSync('/etc/os-release') ? readFileSync('/etc/os-release', 'utf8') : '',
  isRoot: process.getuid?.() === 0,
  hasBrew,
});

/** The command that installs a browser, where the system has one. */
export function installCommand({ platform, release, isRoot, hasBrew }: System): string | undefined {
  if (platform === 'win32') return 'winget install --exact --id Google.Chrome';
  if (platform === 'darwin') return hasBrew ? 'brew install --cask google-chrome' : undefined;
  const { ID = '', ID_LIKE = '' } = parseEnv(release);
  const ids = [ID, ...ID_LIKE.split(' ')];
  const [command] = ids.flatMap((id) => ON_LINUX.find(([name]) => name.test(id))?.[1] ?? []);
  return isRoot ? command?.replaceAll('sudo ', '') : command;
}
