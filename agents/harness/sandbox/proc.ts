import { readdirSync, readFileSync, readlinkSync } from 'node:fs';

// Each function takes the `/proc` to read: the machine's or a cell's. A process may end at any moment, and other
// systems have no `/proc`, so what cannot be read counts as empty.
function orElse<T>(fallback: T, read: () => T): T {
  try {
    return read();
  } catch {
    return fallback;
  }
}

const textOf = (path: string): string => orElse('', () => readFileSync(path, 'utf8'));
const linkOf = (path: string): string => orElse('', () => readlinkSync(path));
const namesIn = (path: string): string[] => orElse([], () => readdirSync(path));

/** The folders of a command's processes: its group's, its shell's session's and, in a cell, those with its mounts. */
export function processesOf({ group, shell }: { group: number; shell: number }, cellProc?: string): string[] {
  const proc = cellProc ?? '/proc';
  const view = cellProc && linkOf(`${proc}/${shell}/ns/mnt`);
  const isKin = (folder: string): boolean => {
    const [, itsGroup, session] = /.*\) \S+ \d+ (\d+) (\d+)/s.exec(textOf(`${folder}/stat`)) ?? [];
    return Number(itsGroup) === group || Number(session) === shell;
  };
  return namesIn(proc)
    .filter((name) => /^\d/.test(name) && Number(name) !== shell)
    .map((name) => `${proc}/${name}`)
    .filter((folder) => (view && linkOf(`${folder}/ns/mnt`) === view) || isKin(folder));
}

export const commandLineOf = (folder: string): string => textOf(`${folder}/cmdline`).replaceAll('\0', ' ');

/** What a process holds in memory, less the files that it has mapped. */
export function kilobytesOf(folder: string): number {
  const sizes = textOf(`${folder}/status`).matchAll(/^(?:RssAnon|RssShmem|VmSwap):\s+(\d+)/gm);
  return [...sizes].reduce((sum, [, size]) => sum + Number(size), 0);
}

export interface Listener {
  port: number;
  /** The loopback address that reaches it. */
  host: '127.0.0.1' | '[::1]';
  socket: string;
}

/** The TCP listeners on the network of the process with that folder. */
export function listenersOf(folder: string): Listener[] {
  const read = (table: string, host: Listener['host']): Listener[] =>
    textOf(`${folder}/net/${table}`)
      .split('\n')
      .map((line) => line.trim().split(/\s+/))
      .filter((fields) => fields[3] === '0A')
      .map(([, local = '', ...rest]) => ({
        port: Number.parseInt(local.slice(-4), 16),
        // Java listens on IPv4 through an IPv6 socket.
        host: local.includes('FFFF0000') ? '127.0.0.1' : host,
        socket: `socket:[${rest[7]}]`,
      }));
  return [...read('tcp', '127.0.0.1'), ...read('tcp6', '[::1]')];
}

export function portsOf(folders: string[]): number[] {
  const listeners = folders[0] ? listenersOf(folders[0]) : [];
  if (listeners.length === 0) return [];
  const open = new Set(folders.flatMap((folder) => namesIn(`${folder}/fd`).map((fd) => linkOf(`${folder}/fd/${fd}`))));
  const ports = listeners.filter(({ socket }) => open.has(socket)).map(({ port }) => port);
  return [...new Set(ports)].toSorted((a, b) => a - b);
}

/** The paths at which this machine's programs have Unix sockets. */
export function unixSocketPaths(): string[] {
  return [...new Set([...textOf('/proc/net/unix').matchAll(/ \d+ (\/.*)$/gm)].map(([, path = '']) => path))];
}
