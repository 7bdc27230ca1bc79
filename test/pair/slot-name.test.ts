import { expect, test } from 'vitest';
import { contentId } from '../../src/pair/pair.js';
import { foldName, slotKey } from '../../src/pair/slot-name.js';

test.each(['Screen_Size', 'screen-size', ' SCREEN  SIZE'])(
  'to a model, a flag and an answer alike, %j is the screen size',
  (name) => expect([foldName(name), slotKey(name)]).toEqual(['screensize', 'screensize']),
);

test('a model ignores invisible marks, while stored answers were keyed with them', () => {
  expect([foldName('\u200eSize'), slotKey('\u200eSize')]).toEqual(['size', '\u200esize']);
});

test('only a typed name may differ in its punctuation', () => {
  expect(slotKey('Weight （kg）:')).toBe(slotKey('weight kg'));
  expect(foldName('Weight (kg)')).not.toBe(foldName('weight kg'));
});

test('an id made from the content stays what it was released as', () => {
  expect(contentId({ text: 'A red mug', mr: [{ slot: '\u200eMain_Colour (a)', value: 'red' }] })).toBe(
    '28acea9c4a05f39c',
  );
});
