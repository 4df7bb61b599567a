import type { ImageRef } from '../../shared/messages.ts';
import type { TestedModel } from '../../shared/models.ts';
import { ProblemError, problemOf } from '../../shared/problems.ts';
import type { Settings } from '../../shared/settings.ts';
import { prompt } from '../prompts.ts';
import { Models, type ModelServices } from './models.ts';
import type { ModelReply, ModelRequest, ToolSpec } from './wire.ts';

// Long enough for a local server to load its model, short enough to sit through.
const PATIENCE_SECONDS = 60;
const COLOURS = ['green', 'yellow'];
const PICTURE: ImageRef = { id: 'colours', mediaType: 'image/png' };
const CONFIRM: ToolSpec = {
  name: 'confirm',
  description: 'Confirms that tools work.',
  parameters: { type: 'object', properties: { word: { type: 'string' } }, required: ['word'] },
};

async function pictureUrl(): Promise<string> {
  const { createCanvas } = await import('@napi-rs/canvas');
  const canvas = createCanvas(128, 128);
  const pen = canvas.getContext('2d');
  COLOURS.forEach((colour, at) => {
    pen.fillStyle = colour;
    pen.fillRect(at * 64, 0, 64, 128);
  });
  return canvas.toDataURL('image/png');
}

/** Throws if the model cannot be used at all, as when it refuses tools. */
export async function tryModel(
  services: ModelServices,
  saved: Settings,
  name: string,
  key?: string,
): Promise<TestedModel> {
  if (!name.trim()) throw new ProblemError('noModelNamed');
  const limits = { ...saved.limits, retries: 0, thinkingSeconds: PATIENCE_SECONDS };
  // Without what an earlier test or the user said of images, which is what is to be found out.
  const settings = { ...saved, limits, models: { ...saved.models, images: undefined } };
  const models = new Models(services, settings, { [name]: key });
  const { signal } = new AbortController();
  const ask = (request: Pick<ModelRequest, 'tools' | 'messages' | 'imageUrl'>): Promise<ModelReply> =>
    models.call(
      { ...request, model: name, system: 'This is a connection test.' },
      { signal, delta: () => {}, retrying: () => {} },
    );

  const { baseUrl } = (await models.providerOf(name)).endpoint;
  const began = performance.now();
  const { message } = await ask({
    tools: [CONFIRM],
    messages: [{ role: 'user', text: prompt('prompts/try-tools') }],
    imageUrl: String,
  });
  const milliseconds = Math.round(performance.now() - began);
  const facts = await models.factsOf(name, signal);

  /** A server may drop an image with no error, so only the right answer counts. */
  async function seesImages(): Promise<boolean | undefined> {
    const url = await pictureUrl();
    const messages = [{ role: 'user' as const, text: prompt('prompts/try-images'), images: [PICTURE] }];
    return ask({ tools: [], messages, imageUrl: () => url }).then(
      (reply) => COLOURS.every((colour) => reply.message.text.toLowerCase().includes(colour)),
      (error: unknown) => (problemOf(error).code === 'requestRejected' ? false : facts.images),
    );
  }
  const tools = message.calls.some((call) => call.name === CONFIRM.name);
  return { ...facts, name, baseUrl, milliseconds, tools, images: facts.images === false ? false : await seesImages() };
}
