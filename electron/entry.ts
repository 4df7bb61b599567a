import { enableCompileCache, flushCompileCache } from 'node:module';

// Only what is loaded after this is cached, so the program itself is a separate import.
enableCompileCache();
await import('./main.ts');
// Electron does not leave by Node's own way out, where the cache would be written.
setTimeout(flushCompileCache, 5000).unref();
