import { styleText } from 'node:util';
import { Argument, type Command } from 'commander';
import { offerLine } from '../shared/embedded.ts';
import type { Engine } from '../shared/engine-api.ts';
import { MODEL_USES, type ModelUse, splitModel } from '../shared/model-settings.ts';
import { factsLine, foundLine, testedLine } from '../shared/model-words.ts';
import type { TestedModel } from '../shared/models.ts';
import { EMBEDDED, PRESET_IDS } from '../shared/providers.ts';
import { embeddedHint, withProgress } from './embedded.ts';
import { withEngine } from './with-engine.ts';
import { inert, type Words } from './words.ts';

interface Flags {
  json?: true;
  url?: string;
}

const row = (name: string, facts: string): string => `${inert(name)}  ${styleText('dim', inert(facts))}`;
const asJson = (value: unknown): string[] => [JSON.stringify(value, null, 2)];

async function overview(engine: Engine, { ofModels: say }: Words, { json }: Flags): Promise<string[]> {
  const [models, found] = await Promise.all([engine.ownModels(), engine.findProviders()]);
  if (json) return asJson({ models, found });
  const own = models.map((each) => row(each.name, [...each.uses, factsLine(each, say)].join(' · ')));
  const offers = found.map((each) => `  ${row(each.provider ?? each.baseUrl, foundLine(each, say))}`);
  return [
    ...(own.length > 0 ? own : [say('empty')]),
    '',
    ...(offers.length > 0 ? [say('found'), ...offers] : [say('foundNone')]),
    '',
    say('hintAdd'),
    ...(await embeddedHint(engine, say)),
  ];
}

const testedLines = (tested: TestedModel, words: Words): string[] => [
  row(tested.name, testedLine(tested, words.ofModels)),
  ...(tested.tools !== false ? [] : [inert(words.problem({ code: 'toolNotCalled', params: { model: tested.name } }))]),
];

/** A mistyped name would otherwise show only in the middle of some later job. */
async function giveRole(engine: Engine, words: Words, use: ModelUse, name?: string): Promise<string[]> {
  const { own } = await engine.modelStatus();
  const isNew = name !== undefined && use !== 'embedding' && !own.includes(name);
  const added = isNew ? await engine.addModel(splitModel(name, (await engine.readSettings()).providers)) : undefined;
  await engine.useModel(use, added?.name ?? name);
  return [...(added ? testedLines(added, words) : []), words.ofModels('done')];
}

export function addModelsCommand(program: Command, exitWith: (code: number) => void): void {
  const models = program.command('models').description('your models, and the keys and servers that you could use');
  const act = async (work: Parameters<typeof withEngine>[0]): Promise<void> => exitWith(await withEngine(work));
  const command = (name: string, description: string, isDefault = false): Command =>
    models.command(name, { isDefault }).description(description).option('--json', 'print JSON');
  const URL_OPTION = ['--url <address>', "the provider's address, if not its usual one"] as const;

  command('show', 'your models, and what was found', true).action((flags: Flags) =>
    act((engine, words) => overview(engine, words, flags)),
  );
  command('list', "a provider's models")
    .argument(
      '[provider]',
      `one of ${[...PRESET_IDS, EMBEDDED].join(', ')}, or of your settings (default: the default endpoint)`,
    )
    .option(...URL_OPTION)
    .action((provider: string | undefined, { json, url }: Flags) =>
      act(async (engine, { ofModels: say }) => {
        if (provider === EMBEDDED) {
          const offers = await engine.embeddedOffers();
          return json ? asJson(offers) : offers.map((each) => row(each.name, offerLine(each, say)));
        }
        const listed = await engine.listModels({ provider, baseUrl: url });
        if (json) return asJson(listed);
        return listed.length > 0 ? listed.map((each) => row(each.name, factsLine(each, say))) : [say('noneListed')];
      }),
    );
  command('add <model>', 'test MODEL, MODEL@PROVIDER or FILE.gguf, and save it if it answers')
    .option(...URL_OPTION)
    .action((name: string, { json, url }: Flags) =>
      act(async (engine, words) => {
        const { providers } = await engine.readSettings();
        const split = splitModel(name, providers);
        const isFile = !split.provider && !url && /\.gguf$/i.test(name);
        const trial = { ...split, baseUrl: url, ...(isFile && { provider: EMBEDDED }) };
        const adding = engine.addModel(trial);
        const added = await (trial.provider === EMBEDDED ? withProgress(engine, words.ofModels, adding) : adding);
        return json
          ? asJson(added)
          : [...testedLines(added, words), inert(words.ofModels('saved', { name: added.name }))];
      }),
    );
  command('test <model>', 'find out by real requests whether tools and images work').action(
    (name: string, { json }: Flags) =>
      act(async (engine, words) => {
        const tested = await engine.testModel(name);
        return json ? asJson(tested) : testedLines(tested, words);
      }),
  );
  models
    .command('use')
    .description('give a role to a model, testing one that is new, or take it away')
    .addArgument(new Argument('<role>').choices(MODEL_USES))
    .argument('[model]')
    .action((use: ModelUse, name: string | undefined) =>
      act((engine, words) => giveRole(engine, words, use, name?.trim() || undefined)),
    );
  models
    .command('remove <model>')
    .description('take a model out of the settings')
    .action((name: string) =>
      act((engine, words) =>
        engine.removeModel(name).then((kept) => [kept ? inert(words.problem(kept)) : words.ofModels('done')]),
      ),
    );
}
