// Measures memory search: its recall on the labelled queries, and its time over 100,000 entries.
// With OPENAI_BASE_URL set and an embedding model's name as the argument, also fused with that model.
// oxlint-disable no-console
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { createEngine } from '../../agents/engine.ts';
import { Secrets } from '../../agents/harness/secrets.ts';
import { keep } from '../../agents/memory/facts.ts';
import { Vectors } from '../../agents/memory/vectors.ts';
import { Store } from '../../agents/store/store.ts';
import { makeFolders } from '../support/folders.ts';

const ENTRIES = 100_000;
const [model] = process.argv.slice(2);
const rows = readFileSync(join(import.meta.dirname, 'memory-queries.txt'), 'utf8')
  .split('\n')
  .filter((line) => line.includes('|') && !line.startsWith('#'))
  .map((line) => line.split('|').map((part) => part.trim()));
const queries = rows.filter(([kind]) => kind);
const { workspace, user: large, home, remove } = makeFolders();
const engine = createEngine({ env: { ...process.env, CADRE_HOME: home }, interactive: false });

async function recall() {
  const found = [];
  for (const [kind, text, fact] of queries) {
    const { entries, problem } = await engine.findMemories(workspace, { text, limit: 5 });
    if (problem) throw new Error(JSON.stringify(problem));
    found.push({ kind, isHit: entries.some((entry) => entry.text === fact) });
  }
  const groups = Object.entries({ all: found, ...Object.groupBy(found, ({ kind }) => kind) });
  return Object.fromEntries(
    groups.map(([kind, own]) => [kind, `${own.filter(({ isHit }) => isHit).length} of ${own.length}`]),
  );
}

async function timed(work) {
  const times = [];
  for (const [, text] of queries) {
    const began = performance.now();
    await work(text);
    times.push(Number((performance.now() - began).toFixed(1)));
  }
  const sorted = times.slice(1).toSorted((a, b) => a - b);
  return { first: times[0], median: sorted[49], worst: sorted.at(-1) };
}

let seed = 20270106;
const random = () => (seed = (seed * 48_271) % 2_147_483_647) / 2_147_483_647;
const anyVector = (length) => Array.from({ length }, () => random() - 0.5);

for (const [, , fact] of rows) await engine.addMemory(workspace, fact, {});
const recalls = { 'Words alone': await recall() };
if (model) {
  await engine.updateSettings({ models: { embedding: model } });
  await engine.findMemories(workspace, { text: 'Embed the entries' });
  await sleep(10_000);
  recalls[`Fused with ${model}`] = await recall();
  await engine.updateSettings({ models: { embedding: '' } });
}
console.table(recalls);

// Each entry is three of the facts, so every word of a query is in thousands of them. The vectors are random.
const store = new Store(join(home, 'cadre.db'));
const around = { store, secrets: new Secrets({}) };
const sizes = [384, 1536].map((length) => [length, new Vectors(store.connection, String(length))]);
const entry = {
  project: large,
  kind: 'fact',
  at: Date.now(),
  files: {},
  pinned: false,
  superseded: false,
  unconfirmed: false,
};
store.atomically(() => {
  for (let made = 0; made < ENTRIES; made++) {
    const text = [1, 2, 3].map(() => rows[Math.floor(random() * rows.length)][2]).join(' ');
    const id = keep(around, { ...entry, text });
    for (const [length, vectors] of sizes) vectors.save({ id, project: large, text }, anyVector(length));
  }
});
const times = { 'Words, ms': await timed((text) => engine.findMemories(large, { text })) };
for (const [length, vectors] of sizes)
  times[`Vectors of ${Number(length)}, ms`] = await timed(() => vectors.near(large, anyVector(length)));
console.table(times);

store.close();
await engine.close();
remove();
