import { join } from 'node:path';

// This file sits one folder below the package's root, both as source and once bundled into dist/.
const root = join(import.meta.dirname, '..');

export const resourcePath = (...parts: string[]): string => join(root, 'resources', ...parts);

/** A bundled entry, such as the script of a child process. */
export const distPath = (name: string): string => join(root, 'dist', name);
