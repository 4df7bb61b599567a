import { expect, test } from 'vitest';
import { completeMention, mentionAt } from '../../renderer/chat/composer/mentions.ts';
import { dayOf } from '../../renderer/chat/list/days.ts';
import { reveal } from '../../shared/reveal.ts';

test.each([
  ['@', ''],
  ['see @src/a', 'src/a'],
  ['看一下@说明', '说明'],
  ['@"release no', 'release no'],
  ['me@example.com', undefined],
  ['@src/a.ts ', undefined],
  ['@"a b" ', undefined],
])('the mention being typed in %j', (text, query) => {
  expect(mentionAt(text, text.length)?.query).toBe(query);
});

test.each([
  ['see @a| now', 'src/a.ts', 'see @src/a.ts |now'],
  ['@|', 'a b.md', '@"a b.md" |'],
  ['看@说|', '说明（一）.md', '看 @"说明（一）.md" |'],
])('completing %j with %j', (typed, path, wanted) => {
  const [before, caret] = [typed.replace('|', ''), typed.indexOf('|')];
  const after = completeMention(before, mentionAt(before, caret), caret, path);
  expect(`${after.text.slice(0, after.caret)}|${after.text.slice(after.caret)}`).toBe(wanted);
});

test('chats are grouped by calendar day, not by hours gone by', () => {
  const now = new Date(2027, 2, 1, 0, 5);
  const times = [
    new Date(2027, 2, 1),
    new Date(2027, 1, 28, 23, 59),
    new Date(2027, 1, 27, 23, 59),
    new Date(2027, 1, 21),
  ];
  expect(times.map((time) => dayOf(time.getTime(), now))).toEqual(['today', 'yesterday', 'week', 'older']);
});

test('invisible characters in a command are spelled out', () => {
  expect(reveal('a\r\u202E\u200B\t文\n')).toBe('a\\u{d}\\u{202e}\\u{200b}\t文\n');
});
