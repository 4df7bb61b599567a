import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { onTestFinished } from 'vitest';
import { createEngine } from '../../agents/engine.ts';
import { foldRun } from '../../shared/fold-run.ts';
import { EMPTY_RUN } from '../../shared/run-view.ts';
import { cleanEnv, makeFolders, writeFiles } from './folders.ts';
import { startModel } from './model.ts';

/**
 * A real engine on a throwaway workspace, with `script` as its model. Everything is closed with the test.
 * `respond(request, event)` plays the user; without it there is nobody to ask. `settings` may be a function of the model.
 */
export async function setUp(
  script,
  { files, homeFiles = {}, userFiles = {}, settings, env, respond, key, routes } = {},
) {
  const { root, workspace, home, user, remove } = makeFolders(files);
  writeFiles(user, userFiles);
  const model = await startModel(script, { key, routes });
  const saved = typeof settings === 'function' ? settings(model) : settings;
  writeFiles(home, saved ? { ...homeFiles, 'settings.jsonc': JSON.stringify(saved) } : homeFiles);
  const fullEnv = { ...cleanEnv(user), ...model.env, CADRE_HOME: home, ...env };
  const engine = createEngine({ env: fullEnv, interactive: Boolean(respond) });
  onTestFinished(async () => {
    await engine.close();
    remove();
    await model.close();
  });

  const events = [];
  engine.subscribe((event) => {
    events.push(event);
    const answer = event.type === 'request.asked' && respond(event.request, event);
    if (answer) void engine.answer(event.runId, event.requestId, answer);
  });

  return {
    engine,
    model,
    events,
    root,
    workspace,
    home,
    user,
    env: fullEnv,
    read: (path) => readFileSync(join(workspace, path), 'utf8'),
    view: (runId) => foldRun(EMPTY_RUN, engine.readRun(runId).events),
    /** Runs one turn to its end, under `auto` unless told otherwise. */
    run: async (text, options = {}) => {
      const { runId, ended } = await engine.start(workspace, { text }, { autonomy: 'auto', ...options });
      return { runId, ...(await ended) };
    },
  };
}
