import { rmSync } from 'node:fs';
import { join } from 'node:path';
import type { AfterPackContext } from 'electron-builder';

/** electron-builder removes Electron's sample app only from a copy that it has downloaded itself. */
export default function afterExtract({ appOutDir }: AfterPackContext): void {
  for (const resources of ['resources', 'Electron.app/Contents/Resources'])
    rmSync(join(appOutDir, resources, 'default_app.asar'), { force: true });
}
