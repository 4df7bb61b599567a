import { expect, onTestFinished, test, vi } from 'vitest';
import { HUNG_MS, unlessHung } from '../../agents/browser/hang.ts';
import { says } from '../../agents/browser/says.ts';

test.each([
  ['Unsaved changes', 'Saved', false],
  ['Unsaved, then saved', 'Saved', true],
  ['StatusSaved', 'saved', true],
  ['Count: 10', 'Count: 1', false],
  ['11 items', '1 item', false],
  ['1 | 0 items', '0item', true],
  ['İ 已保存成功', '保存', true],
])('%j says %j: %s', (words, wanted, verdict) => {
  expect(says(words, wanted)).toBe(verdict);
});

test('gives up on long work only when the page stops answering', async () => {
  vi.useFakeTimers();
  onTestFinished(() => void vi.useRealTimers());
  const never = new Promise(() => {});
  let answer = Promise.resolve();
  const failed = vi.fn();
  unlessHung(never, () => answer).catch(failed);
  await vi.advanceTimersByTimeAsync(3 * HUNG_MS);
  expect(failed).not.toHaveBeenCalled();
  answer = never;
  await vi.advanceTimersByTimeAsync(HUNG_MS);
  expect(failed.mock.calls[0][0].message).toContain('does not respond');
});
