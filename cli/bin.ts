#!/usr/bin/env node
import { enableCompileCache } from 'node:module';

// Only what is loaded after this is cached, so the program itself is a separate import.
enableCompileCache();
const { main } = await import('./program.ts');
process.exitCode = await main(process.argv);
