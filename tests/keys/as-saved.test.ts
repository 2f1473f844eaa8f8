// A key as people save and paste it gives the same key as a clean file.
import { runInNewContext } from 'node:vm';
import { decryptSecretKey, identifyKey, readCertificateKey } from 'lattice-kem/keys';
import { beforeAll, describe, expect, test } from 'vitest';
import {
  certificate,
  der,
  encrypted,
  hex,
  PASSPHRASE,
  pem,
  type SampleKey,
  sample,
} from './samples.js';

const utf16 = (text) => Buffer.from(text, 'utf16le');
const base64 = (data) => Buffer.from(data).toString('base64');
const eachLine = (text, prefix, suffix = '') => text.replace(/^.+$/gm, `${prefix}$&${suffix}`);
const unicodeEscape = (character) => `\\u00${hex(character).toUpperCase()}`;

const anyText = {
  'as text': (text) => text,
  'as bytes': (text) => Buffer.from(text),
  'with CRLF': (text) => text.replaceAll('\n', '\r\n'),
  'with CR alone': (text) => text.replaceAll('\n', '\r'),
  'with a byte-order mark': (text) => `\ufeff${text}`,
  'in UTF-8 with a byte-order mark': (text) => Buffer.from(`\ufeff${text}`),
  'in UTF-16LE': (text) => utf16(`\ufeff${text}`),
  'in UTF-16BE': (text) => utf16(`\ufeff${text}`).swap16(),
  'in UTF-16LE with no mark': (text) => utf16(text),
  'in UTF-16BE with no mark': (text) => utf16(text).swap16(),
  'in UTF-16 after a note in Chinese': (text) => utf16(`\ufeff公钥笢\n${text}`),
  'in UTF-16 that was read as UTF-8': (text) => utf16(`\ufeff${text}`).toString(),
  'indented, with trailing space': (text) => eachLine(text, ' \t ', '  '),
  'indented with no-break spaces': (text) => Buffer.from(eachLine(text, '\u00a0\u200b')),
  'with blank lines': (text) => `\n\n${text.replaceAll('\n', '\n\n')}`,
  'rewrapped at 30 columns': (text) => text.replace(/.{30}/g, '$&\n'),
  'with newlines lost': (text) => text.replaceAll('\n', ''),
  'with newlines turned to spaces': (text) => text.replaceAll('\n', ' '),
  'with newlines written as \\n': (text) => text.replaceAll('\n', '\\n'),
  'with newlines written as \\\\r\\\\n': (text) => text.replaceAll('\n', '\\\\r\\\\n'),
  'with continued lines': (text) => text.replaceAll('\n', '\\\n'),
  'as a JSON string': (text) => JSON.stringify(text),
  "as PHP's JSON string": (text) => JSON.stringify(text).replaceAll('/', '\\/'),
  "as .NET's JSON string": (text) => JSON.stringify(text).replace(/[+=]/g, unicodeEscape),
  'as a line of .env': (text) => `KEM_KEY=${JSON.stringify(text)}\n`,
  'as a shell export': (text) => `export KEM_KEY='${text}'\n`,
  'with a final NUL': (text) => Buffer.from(`${text}\0`),
};

const selfDelimited = {
  'between other text': (text) => `0: clé from C:\\new\\\n${text}\nRegards,\n-- \nOps`,
  'in a Markdown fence': (text) => `\`\`\`\n${text}\n\`\`\`\n`,
  'as a YAML value': (text) => `key: |\n${eachLine(text, '  ')}`,
  'wrapped in base64': (text) => base64(text),
};

const anyBytes = {
  'an ArrayBuffer': (bytes) => Uint8Array.from(bytes).buffer,
  'a DataView at an offset': (bytes) =>
    new DataView(Uint8Array.of(7, ...bytes, 7).buffer, 1, bytes.length),
  'an array of another realm': (bytes) => runInNewContext('Uint8Array').from(bytes),
  'shared memory': (bytes) => {
    const shared = new Uint8Array(new SharedArrayBuffer(bytes.length));
    shared.set(bytes);
    return shared;
  },
};

describe.each([
  ['ML-KEM-768', 'public'],
  ['ML-KEM-768', 'secret'],
  ['X-Wing', 'public'],
  ['X-Wing', 'secret'],
])('the %s %s key', (name, role) => {
  let key: SampleKey;
  let counterpart: SampleKey;
  let otherSet: SampleKey;
  beforeAll(async () => {
    const keys = await sample(name);
    key = keys[role];
    counterpart = keys[role === 'public' ? 'secret' : 'public'];
    otherSet = (await sample('ML-KEM-512'))[role];
  });
  const expectSame = (input, how) =>
    expect(hex(key.read(input).export()), how).toBe(hex(key.bytes));

  test.each(Object.entries({ ...anyText, ...selfDelimited }))('is read %s', (how, save) => {
    expectSame(save(key.write('pem')), 'PEM');
    expectSame(save(JSON.stringify(key.write('jwk'), undefined, 2)), 'JWK');
    if (how in anyText)
      expectSame(save(base64(key.write('der')).replace(/.{76}/g, '$&\n')), 'bare');
  });

  test.each(Object.entries(anyBytes))('is read from %s', (_how, hold) => {
    expectSame(hold(key.write('der')), 'DER');
    expectSame(hold(Buffer.from(key.write('pem'))), 'PEM');
  });

  test('is picked out of a file of several blocks', () => {
    const own = key.write('pem');
    const others = [
      pem('CERTIFICATE', der(0x30)),
      pem('EC PRIVATE KEY', der(0x30)),
      pem('ENCRYPTED PRIVATE KEY', der(0x30)),
      counterpart.write('pem'),
      counterpart.write('pem').slice(0, 60),
      otherSet.write('pem'),
      own,
    ];
    for (const other of others) {
      expectSame(other + own);
      expectSame(own + other);
    }
  });

  test("is read beside OpenSSL's dump of it, and out of a JSON document", () => {
    const dump = `${name} Private-Key:\nek:\n${hex(key.bytes).replace(/../g, '$&:')}\n`;
    expectSame(key.write('pem') + dump);
    expectSame(`Bag Attributes\n    localKeyID: 01 00\n${dump}${key.write('pem')}`);
    expectSame(JSON.stringify({ id: 7, key: key.write('pem') }));
  });

  test('is read from a JWK, a JWK Set, a list or a pair, as object or text', () => {
    const jwk = { ext: true, key_ops: [], kid: 'a "quoted" \\ {name}', ...key.write('jwk') };
    const keys = [{ kty: 'RSA' }, null, otherSet.write('jwk'), counterpart.write('jwk'), jwk];
    for (const value of [jwk, { keys }, keys, { a: counterpart.write('jwk'), b: jwk }]) {
      expectSame(value);
      expectSame(JSON.stringify(value));
    }
  });

  test('is read from a JWK that was edited by hand', () => {
    const jwk = key.write('jwk');
    expectSame({ ...jwk, pub: base64(Buffer.from(jwk.pub, 'base64url')) });
    expectSame({ ...jwk, kty: 'akp ', alg: ` ${name.toLowerCase()}` });
    expectSame(JSON.stringify(jwk).replace('}', ',\n}'));
  });

  test('leaves its input unchanged, and does not depend on it afterwards', () => {
    const input = Buffer.from(key.write('der'));
    const read = key.read(input);
    expect(hex(input)).toBe(hex(key.write('der')));
    input.fill(0);
    expect(hex(read.export())).toBe(hex(key.bytes));
  });
});

test('a secret key that is in a file twice keeps its seed, whichever form comes first', async () => {
  const { secret, seed } = await sample('ML-KEM-768');
  const key = secret.read(secret.write('pem', 'expanded') + secret.write('pem', 'seed'));
  expect(hex(key.exportSeed())).toBe(hex(seed));
});

describe.each(Object.entries({ ...anyText, ...selfDelimited }))('%s', (how, save) => {
  test('age keys are read, alone or as age-keygen writes them', async () => {
    const keys = await sample('X-Wing');
    const [recipient, identity] = [keys.public.write('age'), keys.secret.write('age')];
    const keygen = `# created: 2026-01-02T03:04:05Z\n# public key: ${recipient}\n${identity}\n`;
    for (const [kind, text] of [
      ['public', `${recipient}\n`],
      ['secret', `${identity}\n`],
      ['secret', keygen],
    ]) {
      expect(hex(keys[kind].read(save(text)).export())).toBe(hex(keys[kind].bytes));
      expect(identifyKey(save(text))).toEqual({ scheme: 'X-Wing', kind, format: 'age' });
    }
  });

  test('a certificate and an encrypted key are read', async () => {
    const { kem, seed, publicKey, ...keys } = await sample('ML-KEM-512');
    const texts = (label, bytes) => [pem(label, bytes), ...(how in anyText ? [base64(bytes)] : [])];
    for (const text of texts('CERTIFICATE', certificate(keys.public.write('der')))) {
      expect(hex(readCertificateKey(kem, save(text)).export())).toBe(hex(publicKey));
    }
    for (const text of texts('ENCRYPTED PRIVATE KEY', encrypted(keys.secret.write('der')))) {
      const key = await decryptSecretKey(kem, save(text), PASSPHRASE);
      expect(hex(key.exportSeed())).toBe(hex(seed));
    }
  });

  test('a FrodoKEM key and a JWK of our convention are read', async () => {
    const frodo = (await sample('FrodoKEM-976-AES')).public;
    expect(hex(frodo.read(save(frodo.write('pem'))).export())).toBe(hex(frodo.bytes));
    const { secret } = await sample('X25519+NewHope-512-CCA');
    const jwk = JSON.stringify(secret.write('jwk'), undefined, 2);
    expect(hex(secret.read(save(jwk)).export())).toBe(hex(secret.bytes));
  });
});
