import { type BirpcReturn, createBirpc } from 'birpc';
import { CALL_ARGUMENTS, type CallArguments, type CallName, type CallResult, type Reply } from '../shared/ipc.ts';
import type { WindowApi } from '../shared/window-api.ts';
import { problemOf } from '../shared/problems.ts';
import { CHANNEL } from './channel.ts';
import type { OpeningWindow } from './window.ts';

export type Handlers = {
  [Name in CallName]: (...args: CallArguments<Name>) => CallResult<Name> | Promise<CallResult<Name>>;
};

export type Page = Pick<BirpcReturn<WindowApi>, '$callEvent'>;

/** Answers the page's calls with the handlers, which are given the way to speak to that page. */
export function connectPage({ window, listen }: OpeningWindow, createHandlers: (page: Page) => Handlers): Page {
  const contents = window.webContents;
  const page = createBirpc<WindowApi>(
    {},
    {
      post: (message) => contents.isDestroyed() || contents.send(CHANNEL, message),
      on: listen,
      resolver: (name) => (isCallName(name) ? (...args) => answer(handlers, name, args) : undefined),
    },
  );
  const handlers = createHandlers(page);
  return page;
}

const isCallName = (name: string): name is CallName => Object.hasOwn(CALL_ARGUMENTS, name);

async function answer<Name extends CallName>(handlers: Handlers, name: Name, args: unknown): Promise<Reply<unknown>> {
  try {
    return { value: await handlers[name](...(CALL_ARGUMENTS[name].parse(args) as CallArguments<Name>)) };
  } catch (error) {
    return { problem: problemOf(error) };
  }
}
