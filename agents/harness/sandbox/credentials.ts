import { readFileSync } from 'node:fs';
import { homedir } from 'node:os';
import { isAbsolute, join } from 'node:path';
import { entryAt, existing } from './mounts.ts';

const words = (text: string): string[] => text.trim().split(/\s+/);

const IN_HOME = words(`
  .ssh .gnupg .aws .azure .kube .docker .oci .password-store .pki .mozilla .thunderbird .terraform.d .cadre
  .netrc .git-credentials .pypirc .pgpass .my.cnf .vault-token .s3cfg .boto .Xauthority .ICEauthority .dbus
  .cargo/credentials .cargo/credentials.toml .gem/credentials .m2/settings-security.xml .gradle/gradle.properties
  .local/share/keyrings .local/share/kwalletd .cache/huggingface/token .cache/git/credential .var/app
  .claude.json .claude/.credentials.json .codex/auth.json .gemini/oauth_creds.json .local/share/opencode/auth.json
  .bash_history .zsh_history .local/share/fish/fish_history`);

const IN_LIBRARY = [
  ...words('Keychains Cookies Mail Messages Safari'),
  ...['Cadre', 'Google/Chrome', 'Chromium', 'Microsoft Edge', 'BraveSoftware', 'Firefox'].map(
    (name) => `Application Support/${name}`,
  ),
];

const IN_CONFIG = words(`
  gh hub glab-cli gcloud doctl op rclone sops containers/auth.json git/credentials github-copilot Cadre
  google-chrome chromium microsoft-edge BraveSoftware`);

// Readable to a command that runs as root, even with no capabilities.
const IN_SYSTEM = words('/etc/shadow /etc/shadow- /etc/gshadow /etc/gshadow- /etc/ssl/private');

/** Names the user's own home to the engine that tests a profile in a throwaway one. */
export const TESTED_HOME = 'CADRE_TESTED_HOME';

const PATH_VARIABLES = words(`
  ${TESTED_HOME} XAUTHORITY XDG_RUNTIME_DIR SSH_AUTH_SOCK GNUPGHOME KUBECONFIG DOCKER_CONFIG NETRC
  AWS_SHARED_CREDENTIALS_FILE GOOGLE_APPLICATION_CREDENTIALS`);

const DESKTOP_VARIABLE =
  /^((WAYLAND_)?DISPLAY|DBUS_\w+|SESSION_MANAGER|SSH_AGENT_PID|(SSH|GIT)_ASKPASS|GPG_AGENT_INFO|(DOCKER|CONTAINER)_HOST|PULSE_SERVER|TMUX|(SWAY|I3)SOCK|VSCODE_\w*IPC\w*|ELECTRON_RUN_AS_NODE)$/;
const SECRET_VARIABLE = /(^|_)(TOKEN|SECRET|(PG)?PASSWORD|PASSWD|(API|ACCESS|SECRET|PRIVATE)_KEY(_ID)?)$/i;

export const userHome = (env: NodeJS.ProcessEnv): string => env['HOME'] || homedir();
const configHome = (env: NodeJS.ProcessEnv): string => env['XDG_CONFIG_HOME'] || join(userHome(env), '.config');

/** Files and folders that commands must not read. Not all of them exist. */
export const credentialPaths = (env: NodeJS.ProcessEnv): string[] => [
  ...IN_HOME.map((name) => join(userHome(env), name)),
  ...IN_CONFIG.map((name) => join(configHome(env), name)),
  ...IN_LIBRARY.map((name) => join(userHome(env), 'Library', name)),
  ...IN_SYSTEM,
  ...PATH_VARIABLES.map((name) => env[name] ?? '').filter((path) => isAbsolute(path) && !/^\/(tmp\/?)?$/.test(path)),
];

/** Files that hold credentials among the settings that tools need, each with what is left of it without them. */
export function settingsWithCredentials(env: NodeJS.ProcessEnv): { path: string; cleaned: string }[] {
  const inHome = words(
    '.npmrc .yarnrc.yml .m2/settings.xml .pip/pip.conf .cargo/config.toml .cargo/config .bunfig.toml',
  );
  const inConfig = words('pip/pip.conf pnpm/rc');
  const paths = [
    ...inHome.map((name) => join(userHome(env), name)),
    ...inConfig.map((name) => join(configHome(env), name)),
  ];
  return paths.map(existing).flatMap((path) => {
    if (!path || !entryAt(path)?.isFile()) return [];
    const text = settingsIn(path);
    const cleaned = withoutCredentials(text ?? '');
    return cleaned === text ? [] : [{ path, cleaned }];
  });
}

/** Nothing if they cannot be read, as after `sudo npm login`. That must not stop every command. */
export function settingsIn(path: string): string | undefined {
  try {
    return readFileSync(path, 'utf8');
  } catch {
    return undefined;
  }
}

export const withoutCredentials = (settings: string): string =>
  settings
    .replaceAll(/<(servers|proxies)>.*?<\/\1>/gs, '')
    .replaceAll(/^.*(_auth\w*|_password|npmAuth\w*|\btoken)\s*[=:].*$/gm, '')
    .replaceAll(/(?<=:\/\/)[^\s/@]+@/g, '');

export const isPrivateVariable = (name: string): boolean =>
  PATH_VARIABLES.includes(name) || DESKTOP_VARIABLE.test(name) || SECRET_VARIABLE.test(name);
