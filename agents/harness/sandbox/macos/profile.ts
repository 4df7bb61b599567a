import { type Mount, outermostFirst, pins } from '../mounts.ts';

const each = (filter: string, names: string): string =>
  names
    .split(' ')
    .map((name) => `(${filter} "${name}")`)
    .join(' ');

// Not the keychain, the pasteboard, the window server, Launch Services (`open`), Apple events or the name resolver.
const SERVICES = `com.apple.system.opendirectoryd.libinfo com.apple.system.opendirectoryd.membership \
com.apple.system.notification_center com.apple.system.logger com.apple.logd com.apple.bsd.dirhelper \
com.apple.trustd.agent com.apple.PowerManagement.control com.apple.FSEvents com.apple.fonts`;

// Not `kern.procargs2`, which gives the environment of other processes, Cadre's keys among it.
const FACTS = `hw. machdep. vm. net.routetable. sysctl. security.mac. kern.os kern.max kern.tcsm_ kern.proc.pid. \
kern.proc.pgrp. kern.argmax kern.boottime kern.hostname kern.ngroups kern.secure_kernel kern.usrstack kern.version`;

const DEVICES = '/dev/null /dev/zero /dev/random /dev/urandom /dev/dtracehelper /dev/tty /dev/ptmx';

// The loopback is the machine's own here, and a run's servers have to reach each other on it.
const BASE = `(version 1)
(deny default)
(allow process-exec process-fork)
(allow signal process-info* (target same-sandbox))
(allow user-preference-read ipc-posix-sem ipc-posix-shm pseudo-tty mach-host*)
(allow mach-lookup ${each('global-name', SERVICES)})
(allow sysctl-read ${each('sysctl-name-prefix', FACTS)})
(allow sysctl-write ${each('sysctl-name', 'kern.tcsm_enable kern.grade_cputype')})
(allow iokit-open (iokit-registry-entry-class "RootDomainUserClient"))
(allow system-socket (socket-domain AF_UNIX))
(allow network-bind network-inbound (local ip "*:*"))
(allow network-outbound (remote ip "localhost:*"))
(allow file-read*)
(deny file-read* (subpath "/dev"))
(allow file-read* (literal "/dev") ${each('literal', '/dev/stdin /dev/stdout /dev/stderr')})
(allow file-read* file-write* file-ioctl ${each('literal', DEVICES)} (subpath "/dev/fd"))
(allow file-read* file-write* file-ioctl (require-all (regex #"^/dev/ttys[0-9]+") (extension "com.apple.sandbox.pty")))`;

const quoted = (path: string): string => `"${path.replaceAll(/["\\]/g, String.raw`\$&`)}"`;

function rulesFor({ kind, path }: Mount): string[] {
  const within = `(subpath ${quoted(path)})`;
  switch (kind) {
    case 'write':
      return [`(allow file-read* file-write* ${within})`];
    case 'device':
      return [`(allow file-read* file-write* file-ioctl ${within})`];
    case 'read':
    case 'protect':
      return [`(allow file-read* ${within})`, `(deny file-write* ${within})`];
    case 'hide':
      return [`(deny file-read* file-write* ${within})`];
  }
}

export interface Passages {
  /** The folder in which Unix sockets work. */
  sockets: string;
  /** Ports of the loopback that would lead round Cadre's proxy. */
  closedPorts: number[];
}

/** A Seatbelt profile for a read-only machine with `mounts` on top. Of the rules that match, the last decides. */
export function seatbeltProfile(mounts: Mount[], { sockets, closedPorts }: Passages): string {
  return [
    BASE,
    ...outermostFirst(mounts).flatMap(rulesFor),
    // Rules go by path, so moving a folder would take what it holds out from under them.
    ...pins(mounts).map(({ path }) => `(deny file-write-unlink (literal ${quoted(path)}))`),
    // The scratch folder and the caches lie in Cadre's home, and a path is resolved folder by folder.
    '(allow file-read-metadata (vnode-type DIRECTORY))',
    `(allow network-bind network-inbound (local unix-socket (subpath ${quoted(sockets)})))`,
    `(allow network-outbound (remote unix-socket (subpath ${quoted(sockets)})))`,
    ...closedPorts.map((port) => `(deny network-outbound (remote ip "localhost:${port}"))`),
  ].join('\n');
}
