import type { Message } from '../../shared/messages.ts';
import type { Encoded } from './wire.ts';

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

/** Request options that send `params` with the encoded `items` as the list in `field`. */
export function bodyWith<Params extends object>(
  params: Params,
  field: keyof Params & string,
  items: Buffer[],
): Encoded<Params>['options'] {
  const [first = Buffer.alloc(0), ...rest] = items.filter(({ length }) => length > 0);
  const opening = `${JSON.stringify({ ...params, [field]: undefined }).slice(0, -1)},"${field}":[`;
  return {
    body: Buffer.concat([Buffer.from(opening), first.subarray(1), ...rest, Buffer.from(']}')]),
    headers: { 'content-type': 'application/json' },
  };
}
