// The actions that do something to a page: what each aims at, how it is told, and how it is done.
import type { Page } from 'playwright';
import { realPath } from '../files/real-path.ts';
import type { ToolContext } from '../harness/tool.ts';
import { authorizeFrames, authorizePassword } from './guard.ts';
import { type BrowserInput, wantedBy } from './input.ts';
import { enter, fieldOf, press } from './keyboard.ts';
import { click, drag, hover } from './pointer.ts';
import type { Session } from './session.ts';
import { findTarget, refIn, type Target, type Wanted } from './targets.ts';
import { clip } from './text.ts';
import { download, upload } from './transfer.ts';

export interface Doing {
  input: BrowserInput;
  targets: Target[];
  page: Page;
  session: Session;
  context: ToolContext;
}

export interface Deed {
  aimsAt(input: BrowserInput): Wanted[];
  /** `names` are those of its targets. */
  describe(input: BrowserInput, names: string[]): string;
  /** May give a sentence to add to the reply. */
  perform(doing: Doing): Promise<string | void>;
}

const quoted = (text = ''): string => JSON.stringify(clip(text, 200));
const refOrName = (written: string): Wanted => (refIn(written) ? { ref: written } : { name: written });

function onOne(
  describe: (input: BrowserInput, name: string) => string,
  perform: (target: Target, doing: Doing) => Promise<string | void>,
): Deed {
  return {
    aimsAt: (input) => [wantedBy(input)],
    describe: (input, [name = '']) => describe(input, name),
    perform: async (doing) => doing.targets[0] && perform(doing.targets[0], doing),
  };
}

async function write(target: Target, text: string, { session, context }: Doing): Promise<void> {
  const field = await fieldOf(target);
  if (field.kind === 'password') {
    session.passwords.add(text);
    await authorizePassword(target.handle.frame, context, `type into ${target.label}`);
  }
  await enter(target, field, text, context.signal);
  if (field.kind === 'text') target.handle.typed = clip(text, 300);
}

/** A list that is drawn by the page has to be opened first. */
async function select(target: Target, doing: Doing): Promise<void> {
  const { input, session, context, page } = doing;
  if ((await fieldOf(target)).kind === 'select') return write(target, input.text ?? '', doing);
  // A button or link that is there before the list opens is none of its options.
  const others = session.latest?.lines.flatMap(
    ({ handle }) => (/^(button|link)$/.test(handle?.role ?? '') && handle) || [],
  );
  await click(target, context.signal);
  await session.settle(page, target.handle.frame);
  const option = await findTarget({ name: input.text, isOption: true, except: others }, session, context);
  if (option.handle.frame !== target.handle.frame)
    await authorizeFrames([option.handle.frame], context, 'click', `click ${option.label}`);
  await click(option, context.signal);
}

const submitted = ({ submit }: BrowserInput): string => (submit ? ' and submit' : '');

export const DEEDS = {
  click: onOne(
    ({ mouse }, name) => `${mouse ? `${mouse}-` : ''}click ${name}`,
    (target, { input, context }) => click(target, context.signal, input.mouse),
  ),
  hover: onOne(
    (_, name) => `hover over ${name}`,
    async (target, { context }) => {
      await hover(target, context.signal);
    },
  ),
  type: onOne(
    (input, name) => `type ${quoted(input.text)} into ${name}${submitted(input)}`,
    async (target, doing) => {
      await write(target, doing.input.text ?? '', doing);
      if (doing.input.submit) await press(doing.page, 'Enter');
    },
  ),
  select: onOne(({ text }, name) => `select ${quoted(text)} in ${name}`, select),
  upload: onOne(
    ({ path }, name) => `upload ${quoted(path)} through ${name}`,
    (target, { input, session, context }) =>
      upload(target, realPath(context.cwd, input.path ?? ''), session, context.signal),
  ),
  download: onOne(
    (_, name) => `download from ${name}`,
    (target, { session, context }) => download(target, session, context),
  ),
  fill: {
    aimsAt: ({ fields = [] }) => fields.map(({ ref, label }) => ({ ref, name: label, isField: true })),
    describe: (input, names) =>
      `fill ${names.map((name, at) => `${name} with ${quoted(input.fields?.[at]?.text)}`).join(', ')}${submitted(input)}`,
    async perform(doing) {
      const { input, targets, page } = doing;
      for (const [at, target] of targets.entries()) await write(target, input.fields?.[at]?.text ?? '', doing);
      if (input.submit) await press(page, 'Enter');
    },
  },
  drag: {
    aimsAt: (input) => [wantedBy(input), refOrName(input.to ?? '')],
    describe: (_, [from, to]) => `drag ${from} to ${to}`,
    perform: async ({ targets: [from, to], context }) => from && to && drag(from, to, context.signal),
  },
  press: {
    aimsAt: () => [],
    describe: ({ key }) => `press ${key}`,
    perform: ({ page, input }) => press(page, input.key ?? ''),
  },
} satisfies Record<string, Deed>;
