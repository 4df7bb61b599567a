import { join } from 'node:path';

// This file sits one folder below the package's root, both as source and once bundled into dist/.
const root = join(import.meta.dirname, '..');

/** Where a file of the packaged app really is. Only Electron can see into the archive, and not to start a program. */
export const unpacked = (path: string): string => path.replace(/\bapp\.asar(?=[/\\])/, 'app.asar.unpacked');

const resources = unpacked(join(root, 'resources'));

export const resourcePath = (...parts: string[]): string => join(resources, ...parts);

/** A bundled entry, such as the script of a child process. */
export const distPath = (name: string): string => join(root, 'dist', name);
