import { expect, test } from 'vitest';
import { readNumber, readNumbers } from '../../src/analysis/typed-numbers.js';

test.each(['12289', ' 12289\n', '12,289', '12 289', '12\u202f289', "12'289", '12_289'])(
  '%j is 12289',
  (text) => expect(readNumber(text)).toBe(12289),
);

test('a power of two may be written as one', () => expect(readNumber('2^15')).toBe(32768));

test.each(['', ' ', '1,5', '0,125', '12,28', '1,234 567', '2¹⁵', 'n'])('%j stays text', (text) => {
  expect(readNumber(text)).toBe(text);
});

test.each([
  ['22,528, 15,616', [22528, 15616]],
  ['22,528 15,616 768', [22528, 15616, 768]],
  ['22 528, 15 616', [22528, 15616]],
  ['22,528;15,616;', [22528, 15616]],
  ['22,528\t15,616\r\n', [22528, 15616]],
  ['[88, 61, 20, 3]', [88, 61, 20, 3]],
  ['1570,990,248,24,1', [1570, 990, 248, 24, 1]],
  ['990,248', [990, 248]],
  ['919 406 104', [919, 406, 104]],
  ['1206,919, 406,104', [1206, 919, 406, 104]],
  ['0.5, 0.25,', [0.5, 0.25]],
  ['0,5; 0,25', ['0,5', ' 0,25']],
  ['88, x', [88, 'x']],
])('the list %j is %j', (text, numbers) => expect(readNumbers(text)).toEqual(numbers));
