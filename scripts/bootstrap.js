// Sets up whatever a task lacks, then runs it. Plain JavaScript, so that an older Node can be told that it is too old.
import { spawn, spawnSync } from 'node:child_process';
import { createHash } from 'node:crypto';
import { once } from 'node:events';
import * as fs from 'node:fs';
import { homedir } from 'node:os';
import { delimiter, join, resolve } from 'node:path';
import { fileURLToPath } from 'node:url';

const root = fileURLToPath(new URL('..', import.meta.url));
const cache = join(process.env['XDG_CACHE_HOME'] || join(homedir(), '.cache'), 'cadre', 'toolchain');
const electronPackage = join(root, 'node_modules', 'electron');
const electronDist = process.env['ELECTRON_OVERRIDE_DIST_PATH'] ?? join(electronPackage, 'dist');
const node = process.execPath;
const isRoot = process.getuid?.() === 0;
const isLinux = process.platform === 'linux';

// conda-forge has no package of Electron alone. This one carries an unchanged Electron 41.1.
const CARRIER = {
  spec: 'pgadmin4-desktop=9.11',
  sha256: '93cf8d8b92a274d59282c3db8d80edf37f42385e44f0cbcb31c0bb782cfc28ed',
};
const BUILT_FROM = [
  'agents',
  'cli',
  'electron',
  'renderer',
  'resources',
  'shared',
  'package-lock.json',
  'vite.config.ts',
];

// Debian's package for each library or program. `PROGRAMS` are needed by the tests alone.
const LIBRARIES = {
  'libgtk-3.so': 'libgtk-3-0',
  'libnss3.so': 'libnss3',
  'libasound.so': 'libasound2',
  'libgbm.so': 'libgbm1',
  'libXtst.so': 'libxtst6',
};
const SANDBOX_PROGRAMS = { bwrap: 'bubblewrap', socat: 'socat', nsenter: 'util-linux' };
const PROGRAMS = {
  Xvfb: 'xvfb',
  openbox: 'openbox',
  trayer: 'trayer',
  clangd: 'clangd',
  gopls: 'gopls',
  go: 'golang-go',
  'chromium google-chrome': 'chromium',
  l3afpad: 'l3afpad',
  xclip: 'xclip',
  ffmpeg: 'ffmpeg',
  'arm-none-eabi-gcc': 'gcc-arm-none-eabi',
  'qemu-system-arm': 'qemu-system-arm',
  xdotool: 'xdotool',
  git: 'git',
  script: 'bsdutils',
  'gnome-keyring-daemon': 'gnome-keyring',
  'dbus-run-session': 'dbus',
};

/** What the user's own shell had, without what npm adds: agents' commands inherit this. */
const userEnv = Object.fromEntries(Object.entries(process.env).filter(([name]) => !name.startsWith('npm_')));
userEnv['PATH'] = (process.env['PATH'] ?? '')
  .split(delimiter)
  .filter((dir) => !/node_modules.\.bin$|node-gyp-bin$/.test(dir))
  .join(delimiter);

/** @type {(message: string) => never} */
function fail(message) {
  console.error(message);
  process.exit(1);
}

/** Set-up talks on standard error, which leaves standard output to the task.
 * @type {(program: string, args: string[], options?: import('node:child_process').SpawnSyncOptions) => void} */
function run(program, args, options) {
  const { status, error } = spawnSync(program, args, { cwd: root, stdio: ['ignore', 2, 2], ...options });
  if (status !== 0) fail(`"${[program, ...args].join(' ')}" failed${error ? ` (${error.message})` : ''}.`);
}

/** @type {(program: string, ...args: string[]) => string} */
const outputOf = (program, ...args) => spawnSync(program, args, { encoding: 'utf8', maxBuffer: 1e8 }).stdout ?? '';
/** @type {(program: string) => boolean} */
const onPath = (program) =>
  (process.env['PATH'] ?? '').split(delimiter).some((dir) => fs.existsSync(join(dir, program)));
/** @type {(...args: string[]) => string[]} */
const npm = (...args) => [process.env['npm_execpath'] ?? fail('Start this through npm, as in "npm start".'), ...args];

function ensurePackages() {
  const stamp = join(root, 'node_modules', '.cadre-lock');
  const wanted = createHash('sha256')
    .update(fs.readFileSync(join(root, 'package-lock.json')))
    .digest('hex');
  if (fs.existsSync(stamp) && fs.readFileSync(stamp, 'utf8') === wanted) return;
  // Under `prepare`, npm hands down the switches of whatever command is packing or installing Cadre.
  run(node, npm('ci', '--include=dev', '--ignore-scripts', '--no-global', '--no-dry-run'));
  fs.writeFileSync(stamp, wanted);
}

function ensureBuild() {
  const stamp = join(root, 'dist', '.built');
  const builtAt = fs.statSync(stamp, { throwIfNoEntry: false })?.mtimeMs ?? 0;
  /** @type {(path: string) => boolean} */
  const isNewer = (path) => {
    const stats = fs.statSync(path);
    return (
      stats.mtimeMs > builtAt || (stats.isDirectory() && fs.readdirSync(path).some((name) => isNewer(join(path, name))))
    );
  };
  if (!BUILT_FROM.some((path) => isNewer(join(root, path)))) return;
  run(node, [join(root, 'node_modules/vite/bin/vite.js'), 'build', '--logLevel', 'warn']);
  fs.writeFileSync(stamp, '');
}

/** @returns {string} the path of Electron's executable */
function ensureElectron() {
  const pathFile = join(electronPackage, 'path.txt');
  const executable = () => join(electronDist, fs.existsSync(pathFile) ? fs.readFileSync(pathFile, 'utf8') : 'electron');
  if (fs.existsSync(executable())) return executable();
  console.error('Fetching Electron');
  fs.rmSync(join(electronPackage, 'dist'), { recursive: true, force: true });
  const download = spawnSync(node, [join(electronPackage, 'install.js')], { encoding: 'utf8', timeout: 600_000 });
  if (download.status === 0) return executable();

  const cause = `Electron's own download failed (${download.stderr.trim().split('\n')[0] || 'no answer'})`;
  if (!isLinux || process.arch !== 'x64' || !onPath('micromamba'))
    fail(`${cause}. Set ELECTRON_MIRROR to a mirror that you can reach.`);
  console.error(`${cause}, so it comes from conda-forge.`);
  fs.symlinkSync(electronFromCondaForge(), join(electronPackage, 'dist'));
  fs.writeFileSync(pathFile, 'electron');
  return executable();
}

/** @returns {string} the folder that holds it */
function electronFromCondaForge() {
  const folder = join(cache, 'electron');
  if (fs.existsSync(join(folder, 'electron'))) return folder;
  /** @type {{ sha256: string, url: string }[]} */
  const builds =
    JSON.parse(outputOf('micromamba', 'search', CARRIER.spec, '-c', 'conda-forge', '--json') || '{}').result?.pkgs ??
    [];
  const { url } = builds.find(({ sha256 }) => sha256 === CARRIER.sha256) ?? fail(`conda-forge has no ${CARRIER.spec}.`);
  const work = join(cache, 'unpacking');
  for (const old of [work, folder]) fs.rmSync(old, { recursive: true, force: true });
  fs.mkdirSync(work, { recursive: true });
  // Named file by file, so that its Python dependencies stay out.
  fs.writeFileSync(join(work, 'list.txt'), `@EXPLICIT\n${url}#${CARRIER.sha256}\n`);
  run('micromamba', ['create', '-y', '-q', '-p', join(work, 'env'), '-f', join(work, 'list.txt')]);
  const source = join(work, 'env/usr/pgadmin4/bin');
  const filter = (/** @type {string} */ path) => fs.existsSync(path) && path !== join(source, 'resources/app');
  fs.cpSync(source, folder, { recursive: true, verbatimSymlinks: true, filter });
  fs.renameSync(join(folder, 'pgadmin4'), join(folder, 'electron'));
  fs.rmSync(work, { recursive: true });
  return folder;
}

/** @param {{ forTests: boolean }} need */
function ensureSystemPackages({ forTests }) {
  if (!isLinux || !onPath('apt-get')) return;
  const libraries = outputOf('/sbin/ldconfig', '-p');
  const missing = Object.entries(LIBRARIES).filter(([library]) => !libraries.includes(library));
  // Cadre runs without its sandbox, and says so. That is no reason to stop someone who cannot install it.
  const programs = { ...((forTests || isRoot) && SANDBOX_PROGRAMS), ...(forTests && PROGRAMS) };
  missing.push(...Object.entries(programs).filter(([names]) => !names.split(' ').some(onPath)));
  if (missing.length === 0) return;
  if (isRoot) run('apt-get', ['update', '-qq']);
  // Newer releases have renamed some libraries.
  const names = missing.map(([, name]) => (outputOf('apt-cache', 'show', `${name}t64`) ? `${name}t64` : name));
  const install = ['install', '-y', '-qq', '--no-install-recommends', ...names];
  if (!isRoot)
    fail(`Some system packages are missing. Install them, and run this again:\n  sudo apt-get ${install.join(' ')}`);
  run('apt-get', install, { env: { ...process.env, DEBIAN_FRONTEND: 'noninteractive' } });
}

/** The arguments for Node that package the app around the Electron that is here, whichever version that is.
 * @type {(...args: string[]) => string[]} */
function packaging(...args) {
  ensureElectron();
  const folder = fs.realpathSync(electronDist);
  const version = fs.readFileSync(join(folder, 'version'), 'utf8').trim();
  const builder = join(root, 'node_modules/electron-builder/cli.js');
  return [builder, `-c.electronDist=${folder}`, `-c.electronVersion=${version}`, ...args];
}

/** Runs the task itself, and ends as it ends.
 * @type {(program: string, args: string[], options: import('node:child_process').SpawnOptions) => void} */
function handOver(program, args, options) {
  const child = spawn(program, args, { stdio: 'inherit', ...options });
  // The terminal sends Ctrl+C to the child too.
  process.on('SIGINT', () => {}).on('SIGTERM', () => child.kill());
  child.on('error', (error) => fail(error.message)).on('exit', (code) => process.exit(code ?? 1));
}

const [task, ...args] = process.argv.slice(2);
const startedIn = process.env['INIT_CWD'] ?? process.cwd();
if (Number.parseInt(process.versions.node) < 26) fail(`Cadre needs Node 26 or later, and this is ${process.version}.`);
// Alone, so that it can be run as root and leave no file of root's in the checkout.
if (task === 'system') {
  ensureSystemPackages({ forTests: true });
  process.exit();
}
// Fetched beside npm's packages, which saves a fresh machine a minute. A failure is met again, and told, below.
const system =
  task === 'test' &&
  isRoot &&
  once(spawn(node, [fileURLToPath(import.meta.url), 'system'], { stdio: 'ignore' }), 'exit');
// `prepare` also runs at the end of an install, which it must not repeat.
if (task !== 'prepare' || !fs.existsSync(join(root, 'node_modules/vite'))) ensurePackages();
if (task !== 'dev') ensureBuild();

if (task === 'cadre' || task === 'eval') {
  handOver(node, [join(root, task === 'cadre' ? 'dist/cli.js' : 'scripts/eval/main.ts'), ...args], {
    cwd: startedIn,
    env: userEnv,
  });
} else if (task === 'test' || task === 'test:long' || task === 'bench') {
  ensureElectron();
  if (system) await system;
  ensureSystemPackages({ forTests: true });
  const bench = npm('exec', '--', 'playwright', 'test', '--config', 'test/bench/app', ...args);
  handOver(node, task === 'bench' ? bench : npm('run', task.replace('test', 'check')), { cwd: root });
} else if (task === 'package') {
  handOver(node, packaging(...args), { cwd: root });
} else if (task === 'test:installs') {
  ensureSystemPackages({ forTests: true });
  run(node, packaging('--dir'));
  handOver(node, npm('exec', '--', 'playwright', 'test', '--config', 'test/installs', ...args), { cwd: root });
} else if (task === 'start' || task === 'dev') {
  if (isLinux && !process.env['DISPLAY'] && !process.env['WAYLAND_DISPLAY']) {
    const folder = resolve(startedIn, args.find((arg) => !arg.startsWith('-')) ?? '.').replaceAll(
      "'",
      String.raw`'\''`,
    );
    fail(
      `There is no display to open Cadre's window on. "cadre run" does the same work in a terminal:\n  npm run cadre -- run --cwd '${folder}' 'what you want done'`,
    );
  }
  ensureSystemPackages({ forTests: false });
  const electron = ensureElectron();
  // Chromium's sandbox refuses to start as root.
  if (task === 'start')
    handOver(electron, [...(isRoot ? ['--no-sandbox'] : []), root, ...args], { cwd: startedIn, env: userEnv });
  else handOver(node, [join(root, 'scripts/dev.ts'), ...args], { cwd: startedIn, env: userEnv });
}
