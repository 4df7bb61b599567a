import { cpSync } from 'node:fs';
import { join } from 'node:path';
import { makeFolders } from '../support/folders.ts';

const ARCH = process.arch === 'x64' ? '' : `-${process.arch}`;
const LAYOUTS = {
  linux: { folder: `linux${ARCH}-unpacked`, app: 'cadre-app', cli: 'resources/bin/cadre' },
  darwin: { folder: `mac${ARCH}/Cadre.app`, app: 'Contents/MacOS/Cadre', cli: 'Contents/Resources/bin/cadre' },
  win32: { folder: `win${ARCH}-unpacked`, app: 'Cadre.exe', cli: 'resources/bin/cadre.cmd' },
};

/** Copies the packaged app to where it can borrow nothing from the checkout, and tells the tests where that is. */
export default function copyApp() {
  const { folder, app, cli } = LAYOUTS[process.platform];
  const { root, remove } = makeFolders();
  const copy = join(root, 'My apps', folder);
  cpSync(join(import.meta.dirname, '../../release', folder), copy, { recursive: true, verbatimSymlinks: true });
  process.env.PACKAGED_APP = join(copy, app);
  process.env.PACKAGED_CLI = join(copy, cli);
  return remove;
}
