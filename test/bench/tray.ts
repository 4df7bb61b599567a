// Measures Cadre at rest in the tray beside an empty Electron tray app, and then through 500 task cycles. Linux only.
// oxlint-disable no-console
import { execFileSync, spawn } from 'node:child_process';
import { once } from 'node:events';
import { createRequire } from 'node:module';
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { startXvfb } from '../../agents/desktop/xvfb.ts';
import { createEngine } from '../../agents/engine.ts';
import { resourcePath } from '../../agents/paths.ts';
import { cleanEnv, makeFolders, writeFiles } from '../support/folders.ts';
import { call, startModel } from '../support/model.ts';
import { measure } from './process-tree.ts';

const PROJECT = join(import.meta.dirname, '../..');
const ELECTRON = createRequire(import.meta.url)('electron');
const SWITCHES = [...(process.getuid() === 0 ? ['--no-sandbox'] : []), '--disable-gpu'];
const [SETTLE_S = 45, IDLE_S = 60, CYCLES = 500] = process.argv.slice(2).map(Number);

const EMPTY_APP = `const { app, BrowserWindow, Menu, Tray } = require('electron');
app.setPath('userData', require('path').join(__dirname, 'data', String(process.pid)));
app.on('window-all-closed', () => {}).whenReady().then(() => {
  globalThis.tray = new Tray(${JSON.stringify(resourcePath('icons', 'tray-idle.png'))});
  tray.setContextMenu(Menu.buildFromTemplate([{ role: 'quit' }]));
  if (!process.argv.includes('--hidden')) new BrowserWindow({ title: 'Empty' }).loadURL('about:blank');
});`;

async function atRest(child) {
  await sleep(SETTLE_S * 1000);
  const before = measure(child);
  await sleep(IDLE_S * 1000);
  const { ticks, ...after } = measure(child);
  return { ...after, percentOfCore: Number(((ticks - before.ticks) / IDLE_S).toFixed(2)) };
}

const folders = makeFolders({ 'src/a.js': '', state: 'bad' });
writeFiles(folders.root, { 'empty/main.js': EMPTY_APP });
const model = await startModel(({ result }) =>
  result === undefined ? call('bash', { command: 'date +%N >> log' }) : 'Done.',
);
const xvfb = await startXvfb('Xvfb', process.env);
const desktop = { ...xvfb.env, WAYLAND_DISPLAY: '', DBUS_SESSION_BUS_ADDRESS: 'disabled:' };
const env = { ...cleanEnv(folders.user), ...desktop, ...model.env, CADRE_HOME: folders.home };
for (const program of ['openbox', 'trayer']) spawn(program, { env, stdio: 'ignore' });
await sleep(1000);

async function withApp(entry, hidden, watch) {
  const child = spawn(ELECTRON, [...SWITCHES, entry, hidden ? '--hidden' : folders.workspace], {
    env,
    stdio: 'ignore',
  });
  if (!hidden) {
    await sleep(8000);
    execFileSync('xdotool', ['key', 'alt+F4'], { env });
  }
  try {
    return await watch(child);
  } finally {
    child.kill();
    await once(child, 'exit');
  }
}

const engine = createEngine({ env, interactive: false });
const task = { workspace: folders.workspace, prompt: 'Tend', autonomy: 'auto' };
await engine.saveTask({ ...task, name: 'Yearly', trigger: { kind: 'schedule', cron: '0 9 29 2 *' } });
await engine.saveTask({ ...task, name: 'Watch', trigger: { kind: 'files', globs: ['src'] } });

const rest = {};
for (const hidden of IDLE_S > 0 ? [true, false] : []) {
  const how = hidden ? 'started hidden' : 'window closed';
  rest[`Empty app, ${how}`] = await withApp(join(folders.root, 'empty/main.js'), hidden, atRest);
  rest[`Cadre, ${how}`] = await withApp(PROJECT, hidden, atRest);
}
console.table(rest);

// Each cycle is a run of its own: a check, a copy of the folder, two requests, a sandboxed command, the check again.
const cycles = {};
const id = await engine.saveTask({ ...task, name: 'Cycle', check: { kind: 'command', command: 'test -f log' } });
if (CYCLES > 0)
  await withApp(PROJECT, true, async (child) => {
    for (let cycle = 1, last; cycle <= CYCLES; cycle++) {
      await engine.startTask(id);
      const before = last?.id;
      while (last?.id === before) [last] = await sleep(20).then(() => engine.listJobs(id));
      if (last.state !== 'done') throw new Error(JSON.stringify(last));
      await engine.dropHeld(last.runId);
      model.requests.length = 0;
      if (cycle % 100 !== 0) continue;
      await sleep(3000);
      const { ticks: _ticks, ...now } = measure(child);
      cycles[`After ${cycle} cycles`] = now;
    }
    cycles['Then at rest'] = await atRest(child);
  });
console.table(cycles);

await Promise.all([engine.close(), model.close(), xvfb[Symbol.asyncDispose]()]);
folders.remove();
