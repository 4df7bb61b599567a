#!/usr/bin/env node
import * as modules from 'node:module';

// On an older Node the database's native code crashes without a word.
if (Number.parseInt(process.versions.node) < 24) {
  process.stderr.write(
    `cadre: This is Node ${process.versions.node}; install Node 24, or use "npm run cadre --" in the checkout.\n`,
  );
  process.exit(2);
}

// Only what is loaded after this is cached, so the program itself is a separate import.
modules.enableCompileCache();
const { main } = await import('./program.ts');
process.exitCode = await main(process.argv);
