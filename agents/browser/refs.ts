import type { Frame } from 'playwright';
import type { PageLine, PageOutline } from './page-api.ts';

/** An element that an agent can be told of. It passes to the element's successor when a page draws itself anew. */
export interface Handle {
  readonly serial: number;
  frame: Frame;
  id: number;
  role: string;
  name: string;
  isPassword?: boolean;
  /** What the agent last typed into its element. */
  typed?: string;
  /** Given when the agent is first told of it. */
  ref?: string;
  /** What its successor would have in common with it. Absent while another element has that too. */
  likeness?: string;
}

interface Known {
  document: number;
  present: Map<number, Handle>;
  /** By likeness. */
  lost: Map<string, Handle>;
}

const TIMES = /\d{1,2}:\d\d(:\d\d)?(\.\d+)?|\d+ ?[a-z]+ ago|\d+ ?(秒|分钟|小时)前/gi;

/** For each line, the words that tell its control from others of the same name: its row's, or else its neighbours'. */
function surroundingsOf(lines: PageLine[]): string[] {
  const isWords = ({ role }: PageLine): boolean => !role || role === 'link' || role === 'clickable';
  const rows = Map.groupBy(lines, ({ row }) => row);
  const words = lines.map((line) => (isWords(line) ? line.text.slice(0, 200) : undefined));
  const [before, after] = [words, words.toReversed()].map((texts) => {
    let last = '';
    return texts.map((text) => [last, (last = text ?? last)][0]);
  });
  return lines.map((line, at) => {
    if (!line.role) return '';
    if (line.row === undefined) return `${before?.[at]}\n${after?.[lines.length - 1 - at]}`;
    const row = rows.get(line.row)?.slice(0, 20) ?? [];
    return row.flatMap((other) => (isWords(other) ? other.text.slice(0, 200) : [])).join('\n');
  });
}

/**
 * A list that is keyed by position keeps its elements and moves the data through them. An element that now shows what
 * another did gives up its handle, which stays with its row: it passes to the element that shows that now, if any.
 */
function followRows({ present, lost }: Known, lines: PageLine[], likenesses: (string | undefined)[]): void {
  const before = new Set([...present.values().map(({ likeness }) => likeness), ...lost.keys()]);
  const now = new Set(likenesses);
  lines.forEach(({ id = 0, row }, at) => {
    const [handle, likeness] = [present.get(id), likenesses[at]];
    if (row === undefined || !handle?.likeness || handle.likeness === likeness) return;
    if (!now.has(handle.likeness) && !(likeness && before.has(likeness))) return;
    lost.set(handle.likeness, Object.assign(handle, { id: 0, typed: undefined }));
    present.delete(id);
  });
}

/** One session's refs. None is ever reused, so a stale one cannot mean another element. */
export class Refs {
  readonly #known = new WeakMap<Frame, Known>();
  readonly #byRef = new Map<string, Handle>();
  #serials = 0;

  get(ref: string): Handle | undefined {
    return this.#byRef.get(ref);
  }

  refOf(handle: Handle): string {
    handle.ref ??= `e${this.#byRef.size + 1}`;
    this.#byRef.set(handle.ref, handle);
    return handle.ref;
  }

  /** For an element that is no control, and was found by its text. */
  ofText(frame: Frame, id: number, name: string): Handle {
    const present = this.#known.get(frame)?.present;
    const handle = present?.get(id) ?? { serial: ++this.#serials, frame, id, role: 'text', name };
    present?.set(id, handle);
    return handle;
  }

  /** The handle of each line that is a control. */
  adopt(frame: Frame, { document, lines, gone }: PageOutline): (Handle | undefined)[] {
    const known = this.#known.get(frame) ?? { document, present: new Map(), lost: new Map() };
    this.#known.set(frame, known);
    const { present, lost } = known;
    for (const id of known.document === document ? gone : [...present.keys()]) {
      const handle = present.get(id);
      if (handle?.likeness) lost.set(handle.likeness, Object.assign(handle, { typed: undefined }));
      present.delete(id);
    }
    known.document = document;

    const address = frame.url();
    const surroundings = surroundingsOf(lines);
    const likenesses = lines.map(
      ({ role, text }, at) => role && `${address}\n${role}\n${text}\n${surroundings[at]?.replace(TIMES, '')}`,
    );
    const alike = Map.groupBy(likenesses, (likeness) => likeness);
    const unique = likenesses.map((likeness) => (alike.get(likeness)?.length === 1 ? likeness : undefined));
    followRows(known, lines, unique);
    const handles = lines.map(({ id, role = '', text: name, state }, at) => {
      if (id === undefined) return undefined;
      const likeness = unique[at];
      const handle = present.get(id) ?? lost.get(likeness ?? '') ?? { serial: ++this.#serials };
      lost.delete(likeness ?? '');
      present.set(
        id,
        Object.assign(handle, { frame, id, role, name, likeness, isPassword: state?.startsWith('password') }),
      );
      return present.get(id);
    });
    for (const [likeness, { ref }] of lost) if (!ref) lost.delete(likeness);
    return handles;
  }
}
