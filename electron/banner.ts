import { BrowserWindow, type Event, globalShortcut, screen } from 'electron';
import { type Banner, BANNER_SIZE, type BannerState, STOP_KEY } from '../agents/harness/presence.ts';

const STYLE =
  'margin:0;height:100vh;display:grid;place-items:center;overflow:hidden;color:white;font:bold 14px system-ui';

const pageFor = ({ text, colour }: BannerState): string =>
  `data:text/html;charset=utf-8,${encodeURIComponent(`<body role="alert" style="${STYLE};background:${colour}">${text}`)}`;

/**
 * The banner and the stop key, for while an agent has the desktop.
 * Meanwhile `main` takes input only during a pause, so that the agent cannot work Cadre itself.
 */
export function openBanner(main: BrowserWindow, stop: () => void): Banner {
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
  // Left open, it would keep Cadre from quitting.
  const close = (): void => {
    if (!banner.isDestroyed()) banner.destroy();
  };
  main.once('closed', close);

  const contents = main.webContents;
  let isDeaf = true;
  const screenInput = (event: Event): void => {
    if (isDeaf) event.preventDefault();
  };
  contents.on('before-input-event', screenInput).on('before-mouse-event', screenInput);

  return {
    async show(state) {
      isDeaf = !state.isPaused;
      if (!hasKey || banner.isDestroyed()) return false;
      await banner.loadURL(pageFor(state));
      banner.showInactive();
      return true;
    },
    async [Symbol.asyncDispose]() {
      contents.off('before-input-event', screenInput).off('before-mouse-event', screenInput);
      if (hasKey) globalShortcut.unregister(STOP_KEY);
      main.off('closed', close);
      close();
    },
  };
}
