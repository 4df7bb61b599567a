import { mkdirSync } from 'node:fs';
import { dirname } from 'node:path';
import * as jsonc from 'jsonc-parser';
import { ProblemError } from '../../shared/problems.ts';
import { type SettingsPatch, settingsSchema } from '../../shared/settings.ts';
import { lineAt, readDefinitionFile } from './definition-file.ts';

/** What a settings file says, checked but with no defaults filled in. */
export function parseSettings(file: string, text: string): SettingsPatch {
  const broken = (offset: number, detail: string): ProblemError =>
    new ProblemError('settingsBroken', { file, line: lineAt(text, offset), detail });

  const errors: jsonc.ParseError[] = [];
  const tree = jsonc.parseTree(text, errors, { allowTrailingComma: true, allowEmptyContent: true });
  if (errors[0])
    throw broken(
      errors[0].offset,
      jsonc
        .printParseErrorCode(errors[0].error)
        .replace(/\B[A-Z]/g, ' $&')
        .toLowerCase(),
    );
  if (!tree) return {};

  const value: SettingsPatch = jsonc.getNodeValue(tree);
  const issue = settingsSchema.safeParse(value).error?.issues[0];
  if (!issue) return value;
  const path = [...issue.path, ...(issue.code === 'unrecognized_keys' ? issue.keys.slice(0, 1) : [])].map(String);
  throw broken(jsonc.findNodeAtLocation(tree, path)?.offset ?? 0, `${path.join('.')}: ${issue.message}`);
}

/** Sets each value in `patch`, and removes each that it gives as undefined. Comments and layout stay. */
export async function patchSettings(file: string, patch: SettingsPatch): Promise<void> {
  let text = (await readDefinitionFile(file)) ?? '{}\n';
  parseSettings(file, text);
  for (const [path, value] of leaves(patch)) {
    if (value === undefined && !hasValue(text, path)) continue;
    const edits = jsonc.modify(text, path, value, { formattingOptions: { insertSpaces: true, tabSize: 2 } });
    text = jsonc.applyEdits(text, edits);
  }
  parseSettings(file, text);
  mkdirSync(dirname(file), { recursive: true, mode: 0o700 });
  const { default: writeAtomically } = await import('write-file-atomic');
  await writeAtomically(file, text);
}

function hasValue(text: string, path: string[]): boolean {
  const tree = jsonc.parseTree(text);
  return tree !== undefined && jsonc.findNodeAtLocation(tree, path) !== undefined;
}

function leaves(value: unknown, path: string[] = []): [string[], unknown][] {
  if (typeof value !== 'object' || value === null || Array.isArray(value)) return [[path, value]];
  return Object.entries(value).flatMap(([key, inner]) => leaves(inner, [...path, key]));
}
