import { execFile } from 'node:child_process';
import { promisify } from 'node:util';
import { connect, reply } from '../../agents/desktop/x11/client.ts';

const PATIENCE_MS = 1000;

async function hasNotifierHost(): Promise<boolean> {
  const call = [
    '--dest=org.kde.StatusNotifierWatcher',
    '/StatusNotifierWatcher',
    'org.freedesktop.DBus.Properties.Get',
  ];
  const property = ['string:org.kde.StatusNotifierWatcher', 'string:IsStatusNotifierHostRegistered'];
  const { stdout } = await promisify(execFile)('dbus-send', ['--session', '--print-reply', ...call, ...property], {
    timeout: PATIENCE_MS,
  });
  return stdout.includes('boolean true');
}

/** The older protocol, in which the tray owns a selection of the X server. */
async function hasEmbeddingHost(): Promise<boolean> {
  const { DISPLAY, WAYLAND_DISPLAY } = process.env;
  if (!DISPLAY || WAYLAND_DISPLAY) return false;
  const { client } = await connect();
  client.on('error', () => {});
  try {
    const screen = /:\d+\.(\d+)$/.exec(DISPLAY)?.[1] ?? 0;
    const selection = await reply<number>((done) => client.InternAtom(false, `_NET_SYSTEM_TRAY_S${screen}`, done));
    return (await reply<number>((done) => client.GetSelectionOwner(selection, done))) !== 0;
  } finally {
    client.terminate();
  }
}

/** Whether anything shows a tray icon. Electron makes one without complaint either way. In doubt, there is none. */
export async function hasTrayHost(): Promise<boolean> {
  if (process.platform !== 'linux') return true;
  return (await hasNotifierHost().catch(() => false)) || hasEmbeddingHost().catch(() => false);
}
