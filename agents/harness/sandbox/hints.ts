const UNWRITABLE =
  process.platform === 'darwin'
    ? /operation not permitted/i
    : /read-only file system|EROFS|\.(git|cadre)\b.*resource busy|EBUSY.*\.(git|cadre)\b/i;

// npm reports a read-only folder as a missing one.
const GLOBAL_INSTALL = /ENOENT.* mkdir '.*\/lib\/node_modules\//;

const HINTS: [RegExp, string][] = [
  [
    new RegExp(`${UNWRITABLE.source}|${GLOBAL_INSTALL.source}`, 'i'),
    "you can write only your part of the workspace, your scratch folder and $TMPDIR, and never .cadre or git's config and hooks. Install into the project (a venv, node_modules), and give git settings with -c. If that cannot do, ask with `unsandboxed`",
  ],
  [
    /could not resolve host|ENOTFOUND|EAI_AGAIN|ENETUNREACH|network is unreachable|failure in name resolution/i,
    'the network is open only to programs that use HTTP_PROXY. For others, such as ssh, ask with `unsandboxed`',
  ],
  [
    /ECONNREFUSED|connection refused|failed to connect to (localhost|127\.)/i,
    "localhost is this run's own. For a server on the user's machine, ask with `ports`",
  ],
  [
    /\/dev\/\w+.*no such file|(could not|cannot|can't) open .*\/dev\//i,
    'devices are hidden. Ask with `devices`, and use the real path',
  ],
  [
    /docker daemon|docker\.sock|open display|connect to bus|could not read Username|publickey|failed to sign|no new privileges/i,
    "the user's credentials, display and services are out of reach. If the command needs them, ask with `unsandboxed`",
  ],
];

/** For output that looks as if the sandbox stood in the way: what holds, and what the agent can ask for. */
export function sandboxHints(output: string): string[] {
  const ending = output.slice(-4000);
  return HINTS.filter(([sign]) => sign.test(ending)).map(([, hint]) => `In the sandbox ${hint}.`);
}
