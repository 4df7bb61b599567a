// Electron's own `windowStatePersistence` is experimental, and missing from the oldest version that Cadre runs on.
import { readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { app, type BrowserWindow, nativeTheme, type Rectangle, screen } from 'electron';

interface Looks {
  isMaximized?: boolean;
  /** The settings are read only after the first paint, which would flash in the system's theme. */
  theme?: string;
}

const stateFile = (): string => join(app.getPath('userData'), 'window.json');

/** As the window was last closed, moved onto a screen that is still there. */
export function savedState(): { bounds?: Rectangle } & Looks {
  try {
    const { isMaximized, theme, ...saved } = JSON.parse(readFileSync(stateFile(), 'utf8')) as Rectangle & Looks;
    // It throws for anything but a rectangle.
    const room = screen.getDisplayMatching(saved).workArea;
    const [width, height] = [Math.min(saved.width, room.width), Math.min(saved.height, room.height)];
    const x = Math.max(room.x, Math.min(saved.x, room.x + room.width - width));
    const y = Math.max(room.y, Math.min(saved.y, room.y + room.height - height));
    return { bounds: { x, y, width, height }, isMaximized, theme };
  } catch {
    return {};
  }
}

export function saveState(window: BrowserWindow): void {
  try {
    const looks: Looks = { isMaximized: window.isMaximized(), theme: nativeTheme.themeSource };
    writeFileSync(stateFile(), JSON.stringify({ ...window.getNormalBounds(), ...looks }));
  } catch {
    // A full disk must not keep the window from closing.
  }
}
