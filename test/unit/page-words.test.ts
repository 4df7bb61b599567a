import { expect, test } from 'vitest';
import { browserInput } from '../../agents/browser/input.ts';
import { describeBrowserCall, sayWith } from '../../shared/page-words.ts';
import { createTranslator } from '../../shared/translate.ts';

function told(language, args, view) {
  const call = { id: '1', name: 'browser', arguments: JSON.stringify(args) };
  const words = describeBrowserCall(call, view, sayWith(createTranslator(language)));
  return words && `${words.label} ${words.subject}`.trim();
}

test.each(browserInput.shape.action.options)('%s has words in both languages, whatever its arguments', (action) => {
  expect(told('en', { action, fields: [null, 3], urls: {}, text: [] })).toMatch(/^[A-Z][a-z]/);
  expect(told('zh-CN', { action })).toMatch(/^\p{Script=Han}/u);
});

test('a call is told by the element that it found, and never with what it typed into a secret field', () => {
  const found = (...targets) => ({ kind: 'page', targets });
  expect(told('en', { action: 'click', ref: 'e4', mouse: 'double' }, found('button "Buy"'))).toBe('Double-click “Buy”');
  expect(told('en', { action: 'type', label: 'Name', text: 'Ada', submit: true })).toBe(
    'Type “Ada” into “Name”, and submit',
  );
  expect(told('en', { action: 'type', ref: 'e2', text: 'hunter2' }, found('textbox "Password"'))).toBe(
    'Type •••• into “Password”',
  );
  expect(told('zh-CN', { action: 'drag', text: '甲', to: '乙' })).toBe('拖动 “甲”到“乙”');
  expect(told('en', { action: 'teleport' })).toBeUndefined();
});
