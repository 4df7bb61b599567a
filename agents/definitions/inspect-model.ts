import type { Settings } from '../../shared/settings.ts';
import { configuredModels, MODEL_ROLES } from './imported-model.ts';
import { nearest } from './nearest.ts';
import type { Note, Reading } from './reading.ts';

// Their makers say so. Of any other model Cadre knows only what a configuration tells it.
const TEXT_ONLY = /^(.*\/)?(gpt-3\.5|gpt-oss|o1-mini|o3-mini)/i;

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
  if (!known.includes(wanted) && !(await isOnPriceList(wanted))) {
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
