import type { Message } from '../../shared/messages.ts';

// Each request repeats the whole history, so encoding it anew would make every step slower than the last.
const encodedMessages = new WeakMap<Message, { origin: string; bytes: Buffer }>();

/** Items of a JSON list, each after a comma. */
export const encodeItems = (items: readonly object[]): Buffer =>
  Buffer.from(items.map((item) => `,${JSON.stringify(item)}`).join(''));

/** The items that stand for a message. Those of one with images are not kept, since they are large. */
export function encodeMessage(message: Message, origin: string, items: () => readonly object[]): Buffer {
  const known = encodedMessages.get(message);
  if (known?.origin === origin) return known.bytes;
  const bytes = encodeItems(items());
  if (message.role === 'assistant' || !message.images?.length) encodedMessages.set(message, { origin, bytes });
  return bytes;
}

const PARTS_A_BLOCK = 32;
const blocks = new WeakMap<Buffer, { parts: Buffer[]; bytes: Buffer }>();

/** Joining all for each request would leave the heap in holes, and writing each alone is slow. */
function inBlocks(all: Buffer[]): Buffer[] {
  const joined: Buffer[] = [];
  let at = 0;
  for (; at + PARTS_A_BLOCK <= all.length; at += PARTS_A_BLOCK) {
    const parts = all.slice(at, at + PARTS_A_BLOCK);
    const last = parts.at(-1) as Buffer;
    const known = blocks.get(last);
    const block = known?.parts.every((part, index) => part === parts[index])
      ? known
      : { parts, bytes: Buffer.concat(parts) };
    blocks.set(last, block);
    joined.push(block.bytes);
  }
  return [...joined, Buffer.concat(all.slice(at))];
}

/** The pieces of the JSON of `params`, with the encoded `items` as the list in `field`. */
export function bodyWith<Params extends object>(
  params: Params,
  field: keyof Params & string,
  items: Buffer[],
): Buffer[] {
  const [first = Buffer.alloc(0), ...rest] = items.filter(({ length }) => length > 0);
  const opening = `${JSON.stringify({ ...params, [field]: undefined }).slice(0, -1)},"${field}":[`;
  return [Buffer.from(opening), first.subarray(1), ...inBlocks(rest), Buffer.from(']}')];
}
