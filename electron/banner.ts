import { app, BrowserWindow, type Event, globalShortcut, screen } from 'electron';
import { type Banner, BANNER_SIZE, type BannerState, STOP_KEY } from '../agents/harness/presence.ts';

const STYLE =
  'margin:0;height:100vh;display:grid;place-items:center;overflow:hidden;color:white;font:bold 14px system-ui';

const pageFor = ({ text, colour }: BannerState): string =>
  `data:text/html;charset=utf-8,${encodeURIComponent(`<body role="alert" style="${STYLE};background:${colour}">${text}`)}`;

let isDeaf = false;

export const agentHasControls = (): boolean => isDeaf;

function screenInput(event: Event): void {
  if (isDeaf) event.preventDefault();
}

function deafen(_event: Event | undefined, { webContents }: BrowserWindow): void {
  if (!webContents.listeners('before-input-event').includes(screenInput))
    webContents.on('before-input-event', screenInput).on('before-mouse-event', screenInput);
}

/**
 * The banner and the stop key, for while an agent has the desktop.
 * Meanwhile Cadre's windows and its tray take input only during a pause, so that the agent cannot work Cadre itself.
 */
export function openBanner(stop: () => void): Banner {
  const windows = BrowserWindow.getAllWindows();
  const room = screen.getPrimaryDisplay().workArea;
  const banner = new BrowserWindow({
    ...BANNER_SIZE,
    x: room.x + Math.round((room.width - BANNER_SIZE.width) / 2),
    y: room.y,
    title: 'Cadre',
    show: false,
    frame: false,
    focusable: false,
    resizable: false,
    hasShadow: false,
    skipTaskbar: true,
    webPreferences: { sandbox: true },
  });
  banner.setAlwaysOnTop(true, 'screen-saver');
  banner.setIgnoreMouseEvents(true);
  const hasKey = globalShortcut.register(STOP_KEY, stop);
  isDeaf = true;
  for (const window of windows) deafen(undefined, window);
  app.on('browser-window-created', deafen);

  return {
    async show(state) {
      isDeaf = !state.isPaused;
      if (!hasKey || banner.isDestroyed()) return false;
      await banner.loadURL(pageFor(state));
      banner.showInactive();
      return true;
    },
    async [Symbol.asyncDispose]() {
      isDeaf = false;
      app.off('browser-window-created', deafen);
      if (hasKey) globalShortcut.unregister(STOP_KEY);
      if (!banner.isDestroyed()) banner.destroy();
    },
  };
}
