import type { Note, Reading } from './reading.ts';

const FAMILIES = ['sonnet', 'opus', 'haiku'];

/** `anthropic/claude-sonnet-4-5`, `claude-sonnet-4-5@anthropic` and `Claude Sonnet 4.5 (copilot)` come to the same. */
const bare = (model: string): string =>
  model
    .toLowerCase()
    .replace(/^\[.*\]\((.*)\)$/, '$1')
    .replace(/^.*\/| ?\(.*\)$|@[a-z][^@]*$/g, '')
    .replace(/[^a-z\d]+/g, '-');

function configuredAs(written: string, configured: string[]): string | undefined {
  const name = bare(written);
  return (
    configured.find((model) => model === written) ??
    configured.find(
      (model) => bare(model) === name || (FAMILIES.includes(name) && bare(model).split('-').includes(name)),
    )
  );
}

/** Gives an import the configured model that it names. The endpoint may have no other, so otherwise it inherits. */
export function withModel(reading: Reading, configured: string[]): Reading {
  const { definition, document, path, takesImages, defaultModel } = reading;
  if (!definition?.format) return reading;
  const { writtenModel, modelOptions, ...rest } = definition;
  const wanted = writtenModel ?? defaultModel;
  const model = wanted && configuredAs(wanted, configured);
  if (model) return { ...reading, definition: { ...definition, model } };

  const role = (writtenModel && takesImages) || definition.name.toLowerCase() === 'vision' ? 'vision' : undefined;
  // Options that suit one model make another refuse the request.
  const inheriting = modelOptions || role ? { ...rest, writtenModel, model: role } : definition;
  if (!writtenModel) return { ...reading, definition: inheriting };
  const params = { model: writtenModel, role: role ?? 'main' };
  const note: Note = {
    document,
    path: [...path, 'model'],
    severity: 'warning',
    problem: { code: 'agentModelInherited', params },
  };
  return {
    ...reading,
    definition: { ...inheriting, warnings: [...definition.warnings, note.problem] },
    notes: [...reading.notes, note],
  };
}
