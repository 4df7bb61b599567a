import * as fc from 'fast-check';
import { expect, test } from 'vitest';
import { diffView } from '../../agents/files/diff-view.ts';
import { findPassages, replacePassages } from '../../agents/files/replace.ts';
import { KEY_PLACEHOLDER, Secrets } from '../../agents/harness/secrets.ts';
import { ChatAccumulator } from '../../agents/models/chat-accumulator.ts';
import { chunk } from '../support/chat-wire.ts';

fc.configureGlobal({ seed: 20270104, numRuns: 300 });

const text = (options) => fc.string({ unit: fc.constantFrom('a', 'b', '中', '$', '\n'), ...options });

test('an edit of a CRLF file is the same edit as of its LF twin', async () => {
  const crlf = (plain) => plain.replaceAll('\n', '\r\n');
  await fc.assert(
    fc.property(text(), text({ minLength: 1, maxLength: 3 }), text(), (rest, old, replacement) => {
      const plain = `${rest}\n${old}`;
      const expected = plain.split(old).join(replacement);
      for (const form of [String, crlf]) {
        expect(replacePassages(form(plain), findPassages(form(plain), old), replacement)).toBe(form(expected));
      }
    }),
  );
});

test("a diff's counts agree with the change in length, for large changes too", async () => {
  const lines = fc.array(fc.nat(5000), { maxLength: 900, size: 'max' });
  const file = (numbers) => numbers.map((number) => `${number}\n`).join('');
  await fc.assert(
    fc.property(lines, lines, (before, after) => {
      const { added, removed } = diffView('a', file(before), file(after));
      expect(added - removed).toBe(after.length - before.length);
    }),
    { numRuns: 15 },
  );
});

test('tool calls come out whole whichever of index and id a server leaves out', async () => {
  const calls = fc.array(
    fc.record({ name: fc.constantFrom('read', 'bash'), parts: fc.array(fc.string(), { maxLength: 4 }) }),
    { maxLength: 4 },
  );
  const habits = fc.record({
    index: fc.constantFrom('own', 'zero', 'none'),
    id: fc.constantFrom('first', 'every', 'none'),
  });
  await fc.assert(
    fc.property(calls, habits, (made, habit) => {
      fc.pre(habit.index !== 'zero' || habit.id !== 'none');
      const reply = new ChatAccumulator({ progress() {}, delta() {} });
      made.forEach(({ name, parts }, position) => {
        const index = { own: position, zero: 0 }[habit.index];
        const id = habit.id === 'none' ? undefined : `id${position}`;
        reply.add(chunk({ tool_calls: [{ index, id, function: { name } }] }));
        for (const part of parts)
          reply.add(
            chunk({
              tool_calls: [{ index, id: habit.id === 'every' ? id : undefined, function: { arguments: part } }],
            }),
          );
      });
      expect(reply.calls().map((call) => [call.name, call.arguments])).toEqual(
        made.map(({ name, parts }) => [name, parts.join('')]),
      );
      expect(new Set(reply.calls().map(({ id }) => id)).size).toBe(made.length);
    }),
  );
});

test('a key is hidden wherever the output is split', async () => {
  const key = 'sk-sk-0123456789';
  const parts = fc.array(fc.constantFrom(key, 'sk-', 'sk-sk-01', 's', ' '));
  await fc.assert(
    fc.property(parts, fc.integer({ min: 1, max: 20 }), (words, size) => {
      const whole = words.join('');
      const redact = new Secrets({ OPENAI_API_KEY: key }).redactor();
      const pieces = (whole.match(new RegExp(`.{1,${size}}`, 'g')) ?? []).map((piece) => redact(piece));
      expect(pieces.join('') + redact('', true)).toBe(whole.replaceAll(key, KEY_PLACEHOLDER));
    }),
  );
});
