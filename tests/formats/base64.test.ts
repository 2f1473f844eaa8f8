import { expect, test } from 'vitest';
import { decodeBase64, encodeBase64 } from '../../src/formats/base64.js';
import { withScratch } from '../../src/formats/scratch.js';

const encode = (bytes, variant) =>
  withScratch((scratch) => Buffer.from(encodeBase64(bytes, variant, scratch)).toString());
const decode = (text, variant) =>
  withScratch((scratch) => {
    const bytes = decodeBase64(Buffer.from(text, 'latin1'), variant, scratch);
    return bytes && Buffer.from(bytes).toString('hex');
  });

const BY_NODE = {
  base64: (bytes) => bytes.toString('base64'),
  unpadded: (bytes) => bytes.toString('base64').replaceAll('=', ''),
  base64url: (bytes) => bytes.toString('base64url'),
};

test.each(Object.keys(BY_NODE))("%s equals Node's for each byte in each place", (variant) => {
  for (let length = 0; length <= 4; length++) {
    for (let value = 0; value < 256; value++) {
      const bytes = Buffer.from(Array.from({ length }, (_, index) => value + 83 * index));
      expect(encode(bytes, variant)).toBe(BY_NODE[variant](bytes));
      expect(decode(BY_NODE[variant](bytes), variant)).toBe(bytes.toString('hex'));
    }
  }
});

test.each([
  ['base64', /[A-Za-z\d+/]/],
  ['unpadded', /[A-Za-z\d+/]/],
  ['base64url', /[\w-]/],
])('%s takes only the characters of its own alphabet', (variant, alphabet) => {
  for (let code = 0; code < 256; code++) {
    const character = String.fromCharCode(code);
    const isTaken = decode(`A${character}AA`, variant) !== undefined;
    expect(isTaken, `code ${code}`).toBe(alphabet.test(character));
  }
});

test.each([
  ['base64', ['A', 'AA', 'AA=', 'AAAAA', 'AB==', 'AAB=', 'AA===', 'AA==AAAA', '==', 'AAAA====']],
  ['unpadded', ['A', 'AB', 'AA==', 'AAA=', '=']],
  ['base64url', ['A', 'AB', 'AA==', 'AAA=', '=']],
])('%s refuses wrong lengths, padding and filler', (variant, texts) => {
  for (const text of texts) expect(decode(text, variant), text).toBeUndefined();
});
