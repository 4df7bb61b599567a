// Run by the packaged app's own Node, the only one that can see into its archive.
import { mkdtempSync, readdirSync, rmSync, writeFileSync } from 'node:fs';
import { createRequire } from 'node:module';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { pathToFileURL } from 'node:url';

const [archive] = process.argv.slice(2);
const require = createRequire(join(archive, 'package.json'));

const folder = mkdtempSync(join(tmpdir(), 'cadre-test-'));
const change = Promise.withResolvers();
const watch = await require('@parcel/watcher').subscribe(folder, (_, events) => change.resolve(events.length > 0));
writeFileSync(join(folder, 'new.txt'), '');
const watched = await change.promise;
await watch.unsubscribe();
rmSync(folder, { recursive: true });

const { getLlama } = await import(pathToFileURL(require.resolve('node-llama-cpp')).href);
const llama = await getLlama({ build: 'never' });
await llama.dispose();

process.stdout.write(
  JSON.stringify({ files: readdirSync(archive, { recursive: true }), watched, llama: llama.buildType }),
);
