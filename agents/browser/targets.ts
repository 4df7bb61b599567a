// Which element an action means.
import { type ToolContext, ToolError } from '../harness/tool.ts';
import { nameOf } from './describe.ts';
import { look } from './look.ts';
import type { Handle } from './refs.ts';
import { says } from './says.ts';
import type { Session } from './session.ts';
import { type Line, type Snapshot, valueOf } from './snapshot.ts';
import { clip, comparable } from './text.ts';
import { poll } from './waiting.ts';

/** How long a target that is named by its text gets to appear. */
const APPEAR_MS = 700;
/** A word in a sentence, as in "Press Start to play", is not the button of that name. */
const LEAST_SHARE = 0.5;
const FIELD_ROLES = /^(textbox|searchbox|combobox|listbox|spinbutton|slider|checkbox|radio|switch)$/;

/** A failure that desktop control might get past, and that so counts towards the escalation. */
export class Obstacle extends Error {}

export interface Wanted {
  ref?: string;
  /** Its text, or its label. */
  name?: string;
  role?: string;
  /** Fields are meant before other things of that name. */
  isField?: boolean;
  /** So are options. */
  isOption?: boolean;
  except?: Handle[];
  /** Then a few words may stand for a whole paragraph. */
  onlyLooks?: boolean;
}

export interface Target {
  handle: Handle;
  /** How a person would name it. */
  label: string;
  /** Looks again, so that the handle passes to its element's successor. */
  refresh: () => Promise<unknown>;
}

export const refIn = (written: string): string | undefined => /^\[?(e\d+)\]?$/.exec(written.trim())?.[1];

export const describeWanted = ({ ref, name, role }: Wanted): string =>
  ref || [role, name && JSON.stringify(clip(name, 200))].filter(Boolean).join(' ');

/** The best kind of match that there is: whole before part, and controls before plain text. */
function candidatesIn(snapshot: Snapshot, { name = '', role, isField, isOption, except, onlyLooks }: Wanted): Line[] {
  const lines = snapshot.lines.filter(({ handle }) => !handle || !except?.includes(handle));
  const sought = comparable(name);
  const controls = lines.filter(({ handle }) => handle && (!role || handle.role === role.trim().toLowerCase()));
  const preferred = isField ? FIELD_ROLES : isOption && /^option$/;
  const groups = preferred
    ? [controls.filter(({ handle }) => preferred.test(handle?.role ?? '')), controls]
    : [controls];
  const texts = role
    ? []
    : lines.filter(
        ({ hit, text }) => hit && (onlyLooks || hit.share === 1 || (hit.share >= LEAST_SHARE && says(text, name))),
      );
  const kinds = groups.flatMap((group) => [
    group.filter(({ text }) => sought && text === name.trim()),
    group.filter(({ text }) => sought && comparable(text) === sought),
    group === controls ? texts.filter(({ hit }) => hit?.share === 1) : [],
    group.filter(({ text }) => says(text, name)),
  ]);
  // A list also goes by the choice that it shows.
  const lists = controls.filter(
    (line) => !isOption && line.handle?.role === 'combobox' && comparable(valueOf(line)) === sought,
  );
  return [...kinds, texts, lists].find(({ length }) => length > 0) ?? [];
}

function theOnly(snapshot: Snapshot, wanted: Wanted): Handle | undefined {
  const matches = candidatesIn(snapshot, wanted).flatMap((line) => {
    const handle = line.handle ?? line.hit?.handle;
    return handle ? { line, handle } : [];
  });
  if (new Set(matches.map(({ handle }) => handle)).size <= 1) return matches[0]?.handle;
  const listed = matches.slice(0, 6).map(({ line, handle }) => {
    const row = snapshot.lines.find((other) => other !== line && line.row !== undefined && other.row === line.row);
    return `\n[${snapshot.refs.refOf(handle)}] ${nameOf(handle, 60)}${row ? ` by ${JSON.stringify(clip(row.text, 40))}` : ''}`;
  });
  const cause = `${describeWanted(wanted)} matches ${matches.length} elements:${listed.join('')}`;
  throw new ToolError(cause, 'Name one by its ref.', 'invalid');
}

async function byRef(written: string, session: Session): Promise<Handle> {
  const ref = refIn(written);
  if (!ref) throw new ToolError(`${JSON.stringify(written)} is not a ref.`, 'Give one such as e12.', 'invalid');
  const handle = session.refs.get(ref);
  if (handle?.frame.page() === (await session.page()) && !handle.frame.isDetached()) return handle;
  throw new Obstacle(`${ref} is not on the page.`);
}

async function byName(wanted: Wanted, session: Session, context: ToolContext): Promise<Handle> {
  const search = async (): Promise<Handle | undefined> =>
    theOnly(await look(session, context, { whole: true, seek: wanted.name }), wanted);
  const handle = await poll(APPEAR_MS, search, context.signal);
  if (handle) return handle;
  const hasCanvas = session.latest?.lines.some((line) => line.handle?.role === 'canvas');
  const what = wanted.role
    ? `There is no ${describeWanted(wanted)}`
    : `No element has the text ${describeWanted(wanted)}`;
  throw new Obstacle(`${what}${hasCanvas ? '; it may be drawn on the canvas' : ''}.`);
}

export async function findTarget(wanted: Wanted, session: Session, context: ToolContext): Promise<Target> {
  const handle = await (wanted.ref ? byRef(wanted.ref, session) : byName(wanted, session, context));
  session.recorder.aimAt(handle, wanted.name);
  const label = [nameOf(handle, 60), wanted.ref && !handle.name && handle.ref].filter(Boolean).join(' ');
  return { handle, label, refresh: () => look(session, context, { whole: true }) };
}
