import { mkdirSync, writeFileSync } from 'node:fs';
import { JSON_SCHEMAS } from './json-schemas.ts';

const folder = new URL('../schemas/', import.meta.url);
mkdirSync(folder, { recursive: true });
for (const [name, schema] of Object.entries(JSON_SCHEMAS))
  writeFileSync(new URL(name, folder), `${JSON.stringify(schema, null, 2)}\n`);
