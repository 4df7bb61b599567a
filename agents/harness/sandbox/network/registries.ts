import { execFile } from 'node:child_process';
import { once } from 'node:events';
import { mkdtemp, rm } from 'node:fs/promises';
import { get } from 'node:http';
import { tmpdir } from 'node:os';
import { delimiter, isAbsolute, join } from 'node:path';
import { json } from 'node:stream/consumers';
import { isInside } from '../../../files/real-path.ts';
import type { Caller } from '../../tool.ts';
import { cargoSettings, proxyVariables } from '../environment.ts';
import { existing } from '../mounts.ts';
import { dialOutside, encrypted } from './outside.ts';
import { Blocked, createProxy } from './proxy.ts';
import { listen } from './sockets.ts';

const ANSWER_MS = 30_000;

/** Where a package manager is asked: in an empty folder, so that no project's settings can name a registry. */
interface Inquiry {
  folder: string;
  env: NodeJS.ProcessEnv;
}

interface Manager {
  /** Matches the command line of a process that may want its registry. */
  users: RegExp;
  /** The addresses or host names that it reports as its own. */
  ask(inquiry: Inquiry): Promise<string[]>;
}

function outputOf({ folder, env }: Inquiry, program: string, ...args: string[]): Promise<string> {
  return new Promise((resolve) => {
    execFile(program, args, { cwd: folder, env, timeout: ANSWER_MS }, (_, output) => resolve(output)).stdin?.end();
  });
}

const urlsIn = (text: string): string[] => text.match(/https?:\/\/[^\s'",|)]+/g) ?? [];

const PIP_QUESTION = `
from pip._internal.commands import create_command
from pip._internal.models.index import PyPI
options = create_command("install").parse_args([])[0]
print(options.index_url, *options.extra_index_urls)
if PyPI.netloc in options.index_url: print("https://" + PyPI.file_storage_domain)`;

/** Cargo has no command that tells, so it is given a proxy that only notes where it wants to go. */
async function cargoIndexes(inquiry: Inquiry): Promise<string[]> {
  const configured = cargoSettings(inquiry.env).match(/(?<=sparse\+)[^\s'"]+/g);
  const wanted = new Set<string>();
  const noting = createProxy(({ host }) => Promise.reject(new Blocked(wanted.add(`https://${host}/`) && host)));
  using proxy = await listen(noting, 0);
  const offline = { ...proxyVariables(`http://127.0.0.1:${proxy.port}`), no_proxy: '', NO_PROXY: '' };
  const env = { ...inquiry.env, ...offline, CARGO_NET_RETRY: '0', RUSTUP_AUTO_INSTALL: '0' };
  // With a home of its own it has nothing cached to answer from, and goes for its default.
  await outputOf({ ...inquiry, env: { ...env, CARGO_HOME: inquiry.folder } }, 'cargo', 'install', 'cadre-none');
  return [...wanted, ...(configured ?? [])];
}

/** A cargo index names the host that serves its packages. */
async function downloadsOf(index: string, env: NodeJS.ProcessEnv): Promise<string[]> {
  const url = new URL('config.json', index);
  const secure = url.protocol === 'https:';
  const port = Number(url.port || (secure ? 443 : 80));
  const plain = (await dialOutside({ host: url.hostname, port, tunnel: true }, env)).socket;
  plain.setTimeout(ANSWER_MS, () => plain.destroy());
  const socket = secure ? await encrypted(plain, url.hostname) : plain;
  try {
    const asking = get({ createConnection: () => socket, path: url.pathname, headers: { host: url.host } });
    const [answer] = await once(asking, 'response');
    const config = await json(answer);
    return config instanceof Object && 'dl' in config ? urlsIn(String(config.dl)) : [];
  } finally {
    socket.destroy();
  }
}

const MANAGERS: Manager[] = [
  {
    users: /\b(npm|npx|pnpm|yarn|bunx?|corepack)\b/,
    ask: async (inquiry) => urlsIn(await outputOf(inquiry, 'npm', 'config', 'get', 'registry')),
  },
  {
    users: /\b(pip[\dx]?|uvx?|poetry|pdm)\b/,
    ask: async (inquiry) => urlsIn(await outputOf(inquiry, 'python3', '-c', PIP_QUESTION)),
  },
  {
    users: /(^|\/)go /,
    async ask(inquiry) {
      const [proxies = '', checksums = ''] = (await outputOf(inquiry, 'go', 'env', 'GOPROXY', 'GOSUMDB')).split('\n');
      return [...urlsIn(`${proxies} ${checksums}`), ...(/^[\w-]+\.[\w.-]+/.exec(checksums) ?? [])];
    },
  },
  {
    users: /(^|\/)cargo /,
    async ask(inquiry) {
      const indexes = await cargoIndexes(inquiry);
      const downloads = await Promise.all(indexes.map((index) => downloadsOf(index, inquiry.env).catch(() => [])));
      return [...indexes, ...downloads.flat()];
    },
  },
  {
    users: /\b(maven|gradle)\b/i,
    // Offline, it fails on any plugin and says which repository it would have tried.
    async ask(inquiry) {
      const args = ['--offline', '--batch-mode', `-Dmaven.repo.local=${inquiry.folder}`, 'cadre:none:1:none'];
      return urlsIn(/Cannot access \S+ \(\S+\)/.exec(await outputOf(inquiry, 'mvn', ...args))?.[0] ?? '');
    },
  },
];

type Asker = Pick<Caller, 'env' | 'workspace'>;

/** The question is put outside the sandbox, so it must not go to a program that a command could have written. */
function withoutWorkspace({ env, workspace }: Asker): NodeJS.ProcessEnv {
  const isSafe = (path: string): boolean =>
    isAbsolute(path) && ![path, existing(path) ?? path].some((each) => isInside(workspace, each));
  const kept = Object.entries(env).filter(([name]) => !/^(PYTHON(PATH|HOME)|NODE_(OPTIONS|PATH))$/.test(name));
  const folders = (env['PATH'] ?? '').split(delimiter).filter(isSafe);
  // An empty PATH would mean the current folder.
  return { ...Object.fromEntries(kept), PATH: folders.join(delimiter) || '/usr/bin' };
}

async function hostsOf(manager: Manager, asker: Asker): Promise<string[]> {
  const env = withoutWorkspace(asker);
  const folder = await mkdtemp(join(tmpdir(), 'cadre-'));
  try {
    return (await manager.ask({ folder, env })).map((address) => URL.parse(address)?.hostname ?? address);
  } finally {
    await rm(folder, { recursive: true, force: true });
  }
}

const answers = new WeakMap<NodeJS.ProcessEnv, Map<Manager, Promise<string[]>>>();

/** Whether `host` is the registry of a package manager that is among the `running` command lines. */
export async function isRegistry(host: string, running: string[], asker: Asker): Promise<boolean> {
  const { env } = asker;
  const known = answers.get(env) ?? new Map<Manager, Promise<string[]>>();
  answers.set(env, known);
  for (const manager of MANAGERS.filter(({ users }) => running.some((line) => users.test(line)))) {
    const hosts = known.get(manager) ?? hostsOf(manager, asker).catch((): string[] => []);
    known.set(manager, hosts);
    if ((await hosts).includes(host)) return true;
  }
  return false;
}
