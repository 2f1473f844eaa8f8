// The readers against the format's grammar, written as regular expressions, on mutated inputs.
// FUZZ_SECONDS=200 runs each property for that long, from a fresh seed.
import fc from 'fast-check';
import { decrypt, decryptStream, encrypt } from 'lattice-kem/age';
import { expect, test } from 'vitest';
import { ArmorReader, ArmorWriter } from '../../src/age/armor.js';
import { HeaderReader } from '../../src/age/header.js';
import { feed, person, piecesOf } from './support.js';

const seconds = Number(process.env.FUZZ_SECONDS ?? 0);
const TIMEOUT = 1000 * (seconds + 180);

async function check(property, numRuns) {
  const long = { numRuns: 1e9, interruptAfterTimeLimit: 1000 * seconds };
  const details = await fc.check(property, seconds ? long : { seed: 1, numRuns });
  if (seconds) console.log(`${details.numRuns} runs from seed ${details.seed}`);
  if (details.failed)
    throw new Error(fc.defaultReportMessage(details), { cause: details.errorInstance });
}

const latin1 = (bytes) => Buffer.from(bytes).toString('latin1');
const bytesOf = (text) => new Uint8Array(Buffer.from(text, 'latin1'));
const padded = (bytes) => Buffer.from(bytes).toString('base64');
const unpadded = (bytes) => padded(bytes).replace(/=+$/, '');
const decoded = (digits) => new Uint8Array(Buffer.from(digits, 'base64'));

const BEGIN = '-----BEGIN AGE ENCRYPTED FILE-----';
const END = '-----END AGE ENCRYPTED FILE-----';
const TOKENS = ['', '\n', '\r', '\r\n', ' ', '\t', '=', '-', '-> ', '--- ', 'A', 'B', '\0', '\xa0'];
const insertion = fc.oneof(
  fc.constantFrom(...TOKENS, 'A'.repeat(64), `${BEGIN}\n`, `${END}\n`),
  fc.uint8Array({ maxLength: 3 }).map(latin1),
);
const edits = fc.array(
  fc.record({
    at: fc.nat(),
    nearLineEnd: fc.boolean(),
    drop: fc.constantFrom(0, 0, 1, 1, 2, 65, 1e6),
    insertion,
  }),
  { maxLength: 3 },
);
const lengths = fc.array(fc.integer({ min: 1, max: 150 }), { minLength: 1, maxLength: 4 });

function mutate(original, changes) {
  return changes.reduce((text, { at, nearLineEnd, drop, insertion }) => {
    const anywhere = at % (text.length + 1);
    const start = nearLineEnd ? Math.max(0, text.indexOf('\n', anywhere) + (at % 4) - 2) : anywhere;
    return text.slice(0, start) + insertion + text.slice(start + drop);
  }, original);
}

/** Gives `undefined` for a refusal, and lets any other exception through. */
function unlessRefused(read) {
  try {
    return read();
  } catch (error) {
    if (error.code !== 'ERR_INVALID_ENCODING') throw error;
  }
}

function headerByGrammar(text) {
  const stanza = /->((?: [!-~]+)+)\n((?:[A-Za-z0-9+/]{64}\n)*[A-Za-z0-9+/]{0,63}\n)/g;
  const grammar = `^(?<signed>age-encryption\\.org/v1\\n(?:${stanza.source})+---) (?<mac>[A-Za-z0-9+/]{43})\\n(?<nonce>.{16})(?<rest>.*)`;
  const { signed, mac, nonce, rest } = RegExp(grammar, 's').exec(text)?.groups ?? {};
  if (!signed) return undefined;
  const found = [...signed.matchAll(stanza)].map(([, words, body]) => [
    words,
    body.replaceAll('\n', ''),
  ]);
  if ([mac, ...found.map(([, body]) => body)].some((one) => unpadded(decoded(one)) !== one))
    return undefined;
  const stanzas = found.map(([words, body]) => ({
    words: words.slice(1).split(' ', 3),
    body: decoded(body),
  }));
  return { header: { stanzas, signed, mac: decoded(mac), nonce: bytesOf(nonce) }, rest };
}

function headerByReader(text, sizes) {
  const reader = new HeaderReader();
  let at = 0;
  for (const piece of piecesOf(bytesOf(text), sizes)) {
    const found = reader.push(piece);
    at += piece.length;
    if (found) return { header: found[0], rest: latin1(found[1]) + text.slice(at) };
  }
  throw reader.unfinished();
}

test('the header reader accepts exactly the grammar, in any pieces', {
  timeout: TIMEOUT,
}, async () => {
  const stanza = fc
    .tuple(
      fc.array(fc.stringMatching(/^[!-~]{1,6}$/), { minLength: 1, maxLength: 4 }),
      fc.oneof(fc.uint8Array({ maxLength: 100, size: 'max' }), fc.constant(new Uint8Array(48))),
    )
    .map(([words, body]) => `-> ${words.join(' ')}\n${unpadded(body).replace(/.{64}/g, '$&\n')}\n`);
  const verdicts = new Set();
  const property = fc.property(
    fc.array(stanza, { maxLength: 3 }),
    edits,
    lengths,
    (stanzas, changes, sizes) => {
      const end = `--- ${unpadded(new Uint8Array(32).fill(7))}\n${'\n\xff'.repeat(12)}`;
      const text = mutate(`age-encryption.org/v1\n${stanzas.join('')}${end}`, changes);
      const expected = headerByGrammar(text);
      expect(unlessRefused(() => headerByReader(text, sizes))).toEqual(expected);
      verdicts.add(!expected);
    },
  );
  await check(property, 1500);
  expect(verdicts.size).toBe(2);
});

const armorOf = (bytes) => `${BEGIN}\n${padded(bytes).replace(/.{1,64}/g, '$&\n')}${END}`;

/** Armor is valid if it is what a writer gives, but for CRLF and the white space around it. */
function armorByGrammar(text) {
  const plain = text.replace(/^[\t\n\r ]+|[\t\n\r ]+$/g, '').replaceAll('\r\n', '\n');
  const bytes = decoded(plain.slice(BEGIN.length, -END.length));
  return armorOf(bytes) === plain ? latin1(bytes) : undefined;
}

function inPieces(coder, bytes, sizes) {
  const parts = Array.from(piecesOf(bytes, sizes), (piece) => coder.push(piece, false));
  return [...parts, coder.push(new Uint8Array(0), true)].map(latin1).join('');
}

test('armor is written canonically, and only that is read, in any pieces', {
  timeout: TIMEOUT,
}, async () => {
  const data = fc.oneof(
    fc.uint8Array({ maxLength: 150, size: 'max' }),
    fc.constant(new Uint8Array(96)),
  );
  const verdicts = new Set();
  const property = fc.property(
    data,
    fc.constantFrom('\n', '\r\n'),
    edits,
    lengths,
    (bytes, lineEnd, changes, sizes) => {
      const written = inPieces(new ArmorWriter(), bytes, sizes);
      expect(written).toBe(`${armorOf(bytes)}\n`);
      const text = mutate(written.replaceAll('\n', lineEnd), changes);
      const expected = armorByGrammar(text);
      expect(unlessRefused(() => inPieces(new ArmorReader(), bytesOf(text), sizes))).toBe(expected);
      verdicts.add(expected === undefined);
    },
  );
  await check(property, 1500);
  expect(verdicts.size).toBe(2);
});

test('a changed file never decrypts, and always gets a coded error', {
  timeout: TIMEOUT,
}, async () => {
  const [alice, bob] = ['alice', 'bob'].map(person);
  const file = latin1(await encrypt([alice.publicKey, bob.publicKey], 'hello'));
  const property = fc.asyncProperty(edits, async (changes) => {
    const text = mutate(file, changes);
    const whole = await decrypt(bob.secretKey, bytesOf(text)).then(latin1, (error) => error.name);
    const { bytes, error } = await feed(
      decryptStream(bob.secretKey),
      piecesOf(bytesOf(text), [701]),
    );
    const expected = text === file ? 'hello' : 'KemError';
    expect([whole, error?.name ?? latin1(bytes)]).toEqual([expected, expected]);
  });
  await check(property, 150);
});
