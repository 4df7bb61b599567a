import { MODEL_ROLES, splitModel } from '../../shared/model-settings.ts';
import type { Settings } from '../../shared/settings.ts';
import { TEXT_ONLY } from '../models/facts.ts';
import { configuredModels } from '../models/roles.ts';
import { nearest } from './nearest.ts';
import type { Note, Reading } from './reading.ts';

async function isOnPriceList(model: string): Promise<boolean> {
  const { calcPrice } = await import('@pydantic/genai-prices');
  return calcPrice({ input_tokens: 1, output_tokens: 1 }, model.replace(/^.*\//, '')) !== null;
}

/** What is wrong with an agent's model, as far as that is known without asking the endpoint. */
export async function modelNotes(
  { definition, document, path, takesImages }: Reading,
  settings: Settings,
): Promise<Note[]> {
  if (!definition) return [];
  const { name, tools, model: wanted = 'main', writtenModel } = definition;
  const { models } = settings;
  const role = MODEL_ROLES.find((each) => each === wanted);
  const model = role ? models[role] || models.main : wanted;
  const problems: Note['problem'][] = [];

  const known = [...MODEL_ROLES, ...configuredModels(settings)];
  const { model: own, provider } = splitModel(wanted, settings.providers);
  if (provider && !Object.hasOwn(settings.providers, provider))
    problems.push({ code: 'providerNotChosen', params: { model: wanted, provider } });
  else if (!known.includes(wanted) && !(await isOnPriceList(own))) {
    const near = nearest(wanted, known);
    problems.push({
      code: near ? 'agentMisspeltModel' : 'agentUnknownModel',
      params: { model: wanted, nearest: near ?? '' },
    });
  }
  if (role === 'vision' || name.toLowerCase() === 'vision' || tools.includes('computer')) {
    const said = model ? models.images?.[model] : undefined;
    if (said === false || (said === undefined && TEXT_ONLY.test(model ?? '')))
      problems.push({ code: 'agentModelTextOnly', params: { model: model ?? '' } });
    else if (takesImages === false && writtenModel && (role || said === undefined))
      problems.push({ code: 'agentModelTextOnly', params: { model: writtenModel } });
  }
  return problems.map((problem) => ({ document, path: [...path, 'model'], severity: 'warning', problem }));
}
