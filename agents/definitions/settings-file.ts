import { mkdirSync } from 'node:fs';
import { dirname } from 'node:path';
import * as jsonc from 'jsonc-parser';
import type { Finding } from '../../shared/findings.ts';
import { ProblemError } from '../../shared/problems.ts';
import { type SettingsPatch, settingsSchema } from '../../shared/settings.ts';
import { keeping } from '../profiles/history/keeping.ts';
import { readDefinitionFile } from './definition-file.ts';
import { faultsIn } from './fields.ts';
import { respelt, writtenPath } from './spelling.ts';
import { scanJsonc } from './syntax/jsonc.ts';
import type { Parsed, Path } from './syntax/parsed.ts';

/** A settings file's data, with every mistake in it. */
export function inspectSettings(file: string, text: string): Parsed & { findings: Finding[] } {
  const { faults, repeats, ...written } = scanJsonc(text);
  const data = respelt(settingsSchema, written.data) as Parsed['data'];
  const locate: Parsed['locate'] = (path) => written.locate(writtenPath(written.data, path));
  const invalid = (settingsSchema.safeParse(data).error?.issues ?? [])
    .flatMap((issue) => faultsIn(issue))
    .map(({ path, detail }) => ({ ...locate(path), path, detail: `${path.join('.')}: ${detail}` }))
    .filter(({ line }) => !faults.some((fault) => fault.line === line));
  const findings = [...faults, ...repeats, ...invalid].map(({ detail, ...place }): Finding => ({
    file,
    ...place,
    severity: 'error',
    problem: { code: 'settingsBroken', params: { file, line: place.line, detail } },
  }));
  return { data, locate, findings };
}

/** What a settings file says, checked but with no defaults filled in. */
export function parseSettings(file: string, text: string): SettingsPatch {
  const {
    data,
    findings: [first],
  } = inspectSettings(file, text);
  if (first) throw new ProblemError(first.problem.code, first.problem.params);
  return data;
}

/** Sets each value in each patch, and removes each that it gives as undefined. Comments and layout stay. */
export const patchSettings = (home: string, file: string, ...patches: SettingsPatch[]): Promise<void> =>
  keeping(home, [file], () => applyPatches(file, patches));

async function applyPatches(file: string, patches: SettingsPatch[]): Promise<void> {
  let text = (await readDefinitionFile(file)) ?? '{}\n';
  parseSettings(file, text);
  for (const [wanted, value] of patches.flatMap((patch) => leaves(patch))) {
    const path = writtenPath(scanJsonc(text).data, wanted);
    // An empty object only makes sure that there is one.
    if (hasValue(text, path) ? isEmptyObject(value) : value === undefined) continue;
    const edits = jsonc.modify(text, path, value, { formattingOptions: { insertSpaces: true, tabSize: 2 } });
    text = jsonc.applyEdits(text, edits);
  }
  parseSettings(file, text);
  mkdirSync(dirname(file), { recursive: true, mode: 0o700 });
  const { default: writeAtomically } = await import('write-file-atomic');
  await writeAtomically(file, text);
}

function hasValue(text: string, path: Path): boolean {
  const tree = jsonc.parseTree(text);
  return tree !== undefined && jsonc.findNodeAtLocation(tree, path) !== undefined;
}

const isEmptyObject = (value: unknown): boolean => JSON.stringify(value) === '{}';

function leaves(value: unknown, path: string[] = []): [string[], unknown][] {
  if (typeof value !== 'object' || value === null || Array.isArray(value)) return [[path, value]];
  if (Object.keys(value).length === 0 && path.length > 1) return [[path, value]];
  return Object.entries(value).flatMap(([key, inner]) => leaves(inner, [...path, key]));
}
