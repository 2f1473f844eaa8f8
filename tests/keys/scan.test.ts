// Texts that hold several keys. Set FUZZ_SECONDS to search for longer, from a new seed.
import fc from 'fast-check';
import { identifyKey } from 'lattice-kem/keys';
import { describe, expect, test } from 'vitest';
import { readIdentities, readRecipients } from '../../src/keys/list.js';
import {
  CLASSICAL_IDENTITY,
  CLASSICAL_RECIPIENT,
  checkRefusal,
  encryptedJwk,
  expectRefusal,
  hex,
  sample,
} from './samples.js';

const people = await Promise.all([0, 1, 2].map((index) => sample('X-Wing', `${index}`)));
const [live, retired] = people;
const { kem } = live;

const seconds = Number(process.env.FUZZ_SECONDS ?? 0);
const timeout = seconds ? 2000 * seconds : undefined;
/** The two searches share the time. */
function check(numRuns, ...property) {
  const plan = { numRuns: 1e9, interruptAfterTimeLimit: 500 * seconds };
  const result = fc.check(fc.property(...property), seconds ? plan : { seed: 23, numRuns });
  if (result.failed)
    throw new Error(fc.defaultReportMessage(result), { cause: result.errorInstance });
  if (seconds) console.log(`${result.numRuns} texts from the seed ${result.seed}`);
}

const WRITERS = {
  pem: (key) => key.write('pem').trimEnd(),
  age: (key) => key.write('age'),
  jwk: (key) => JSON.stringify({ kid: '#1 {a} // "b"', ...key.write('jwk') }),
  'indented jwk': (key) => JSON.stringify(key.write('jwk'), undefined, 2),
  base64: (key) => Buffer.from(key.write('der')).toString('base64'),
};
const HOLDERS = {
  bare: (text) => text,
  variable: (text) => `KEY=${JSON.stringify(text)}`,
  shell: (text) => `export KEY='${text}'`,
  json: (text) => JSON.stringify({ id: 7, key: text, next: {} }),
  'json in json': (text) => JSON.stringify({ body: JSON.stringify({ key: text }) }),
};
const NOTES = [
  '',
  "It's ours.",
  '{ "a": 1 }',
  'f() { :; }',
  '# a "note',
  'URL=https://a.test/#b',
  '密钥',
];

const written = Object.fromEntries(
  ['public', 'secret'].map((role) => [
    role,
    people.map((person) => Object.values(WRITERS).map((write) => write(person[role]))),
  ]),
);

const entries = fc.array(
  fc.record({
    owner: fc.nat(people.length - 1),
    format: fc.nat(Object.keys(WRITERS).length - 1),
    holder: fc.constantFrom(...Object.keys(HOLDERS)),
    comment: fc.constantFrom('', '', '', '# ', '#', '  # ', '// ', '; '),
    note: fc.constantFrom(...NOTES),
  }),
  { minLength: 1, maxLength: 4 },
);
const files = fc
  .tuple(fc.constantFrom('public', 'secret'), entries, fc.constantFrom('\n', '\r\n'))
  .map(([role, list, newline]) => ({
    role,
    owners: list.flatMap(({ owner, comment }) => (comment ? [] : [owner])),
    text: list
      .flatMap(({ owner, format, holder, comment, note }) => [
        note,
        HOLDERS[holder](written[role][owner][format]).replace(/^/gm, comment),
      ])
      .join('\n')
      .replaceAll('\n', newline),
  }));

const LISTERS = {
  public: (text) => readRecipients(kem, text),
  secret: (text) => readIdentities(kem, text).secretKeys,
};

/** The keys in hex, in order and each once. There are none after a proper refusal. */
function outcome(read) {
  try {
    return [...new Set([read()].flat().map((key) => hex(key.export())))].sort();
  } catch (error) {
    checkRefusal(error);
    return [];
  }
}

test('every key that is not commented out is listed, and one is read only if it is alone', {
  timeout,
}, () => {
  check(200, files, ({ role, owners, text }) => {
    const keys = [...new Set(owners.map((owner) => hex(people[owner][role].bytes)))].sort();
    expect(outcome(() => LISTERS[role](text))).toEqual(keys);
    expect(outcome(() => live[role].read(text))).toEqual(keys.length === 1 ? keys : []);
  });
});

test('damage gives a refusal that shows no key, and never a crash', { timeout }, () => {
  const pieces = [
    '"',
    '\\"',
    "'",
    '{',
    '}',
    '#',
    '\n',
    '\\n',
    '\\u0022',
    '-----',
    '-----END',
    '.',
    'eyJ',
  ];
  const whole = [CLASSICAL_IDENTITY, CLASSICAL_RECIPIENT, encryptedJwk('{}'), '{"kty":', '\0'];
  const added = fc.oneof(fc.constantFrom(...pieces, ...whole), fc.string({ unit: 'binary' }));
  const edits = fc.array(fc.tuple(fc.nat(1e4), fc.nat(40), added), { minLength: 1, maxLength: 4 });
  const encodings = fc.constantFrom('utf8', 'utf16le', 'latin1');
  check(200, files, edits, encodings, ({ role, text }, list, encoding) => {
    const damaged = list.reduce((rest, [place, removed, piece]) => {
      const at = place % (rest.length + 1);
      return rest.slice(0, at) + piece + rest.slice(at + removed);
    }, text);
    const input = Buffer.from(damaged, encoding);
    outcome(() => identifyKey(input) && []);
    const [one, all] = [live[role].read, LISTERS[role]].map((read) => outcome(() => read(input)));
    if (one.length > 0 && all.length > 0) expect(all).toEqual(one);
  });
});

test('a retired PEM in a comment does not win over a live age key', () => {
  const old = retired.secret.write('pem');
  // In the second, only the first of the value's lines is marked.
  for (const comment of [`# KEY=${JSON.stringify(old)}`, `# KEY="${old}"`]) {
    const key = live.secret.read(`${comment}\nKEY=${live.secret.write('age')}\n`);
    expect(hex(key.export())).toBe(hex(live.seed));
  }
});

describe('a list', () => {
  const own = live.public.write('age');

  test.each([
    [CLASSICAL_RECIPIENT, 'ERR_INVALID_KEY', 'not post-quantum'],
    [`ssh-ed25519 AAAAC3NzaC1lZDI1NTE5AAAAI${'x'.repeat(43)} me`, 'ERR_INVALID_KEY', 'for SSH'],
    [`age1yubikey1${'q'.repeat(59)}`, 'ERR_INVALID_KEY', 'a plug-in'],
    [retired.secret.write('age'), 'ERR_INVALID_KEY', 'a secret key'],
    [retired.public.write('age').slice(1), 'ERR_INVALID_KEY', 'may be a damaged key'],
    [retired.public.write('age').slice(0, -1), 'ERR_INVALID_ENCODING', 'age recipient'],
  ])('of recipients is refused where one would be left out (%#)', (other, code, words) => {
    for (const text of [`${own}\n${other}\n`, `${other}\n${own}\n`]) {
      expectRefusal(() => readRecipients(kem, text), code, words);
    }
  });

  test('of identities gives the classical ones too', () => {
    const text = `${CLASSICAL_IDENTITY}\n${live.secret.write('age')}\n`;
    const { secretKeys, classical } = readIdentities(kem, text);
    expect([secretKeys.length, classical.map(({ length }) => length)]).toEqual([1, [32]]);
  });
});

test('an age file of any size is called that', () => {
  for (const start of ['age-encryption.org/v1\n', '-----BEGIN AGE ENCRYPTED FILE-----\n']) {
    expectRefusal(() => live.secret.read(start), 'ERR_INVALID_KEY', 'an age file');
    expectRefusal(() => live.secret.read(start.padEnd(2e6)), 'ERR_INPUT_TOO_LARGE', 'an age file');
  }
});
