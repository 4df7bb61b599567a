// Runs the real build in watch mode, so that development has the same content policy and protocol as a release.
import { type ChildProcess, spawn } from 'node:child_process';
import { once } from 'node:events';
import { createRequire } from 'node:module';
import { join } from 'node:path';
import { createBuilder, type Rolldown } from 'vite';

/** A shared file rebuilds several parts, which should cause one restart. */
const SETTLE_MS = 100;

const root = join(import.meta.dirname, '..');
const executable = createRequire(import.meta.url)('electron') as string;
// Taken before Vite sets NODE_ENV, which agents' commands must not inherit.
const env = { ...process.env };

let app: ChildProcess | undefined;
let restartDue = true;
let timer: NodeJS.Timeout | undefined;
let applying = Promise.resolve();
/** The parts that are being built, or whose last build failed. */
const unready = new Set<string>();

function launch(): ChildProcess {
  // Chromium's sandbox refuses to start as root.
  const switches = process.getuid?.() === 0 ? ['--no-sandbox'] : [];
  const child = spawn(executable, [...switches, root, ...process.argv.slice(2)], {
    env,
    stdio: ['inherit', 'inherit', 'inherit', 'ipc'],
  });
  return child.on('exit', (code) => app === child && process.exit(code ?? 1));
}

async function stop(): Promise<void> {
  const child = app;
  app = undefined;
  if (child?.kill()) await once(child, 'exit');
}

async function apply(): Promise<void> {
  if (unready.size > 0) return;
  console.log(restartDue ? 'Starting Cadre' : 'Reloading the window');
  if (!restartDue) return void app?.send('reload');
  restartDue = false;
  await stop();
  app = launch();
}

function follow(part: string, { code }: Rolldown.RolldownWatcherEvent): void {
  if (code === 'BUNDLE_START') unready.add(part);
  if (code !== 'BUNDLE_END') return;
  unready.delete(part);
  restartDue ||= part === 'node';
  clearTimeout(timer);
  timer = setTimeout(() => void (applying = applying.then(apply)), SETTLE_MS);
}

for (const signal of ['SIGINT', 'SIGTERM']) process.on(signal, () => void stop().then(() => process.exit()));

const builder = await createBuilder({
  configFile: join(root, 'vite.config.ts'),
  logLevel: 'warn',
  build: { watch: {}, sourcemap: true, minify: false },
  // Emptying dist/ would take the other parts with it.
  environments: { node: { build: { emptyOutDir: false } } },
});
for (const part of Object.keys(builder.environments)) unready.add(part);
for (const [part, environment] of Object.entries(builder.environments)) {
  const watcher = (await builder.build(environment)) as Rolldown.RolldownWatcher;
  watcher.on('event', (event) => follow(part, event));
}
