#!/usr/bin/env node
import * as modules from 'node:module';

// Electron's own Node is 24. On an older one the database's native code crashes without a word.
if (Number.parseInt(process.versions.node) < 24) {
  process.stderr.write(`cadre: This is Node ${process.versions.node}; install Node 26.\n`);
  process.exit(2);
}

// The packaged app's launcher sets it. An Electron program that inherited it would open no window.
delete process.env['ELECTRON_RUN_AS_NODE'];

// Only what is loaded after this is cached, so the program itself is a separate import.
modules.enableCompileCache();
const { main } = await import('./program.ts');
process.exitCode = await main(process.argv);
