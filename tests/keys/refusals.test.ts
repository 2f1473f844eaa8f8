import { createSecretKey, generateKeyPairSync } from 'node:crypto';
import { rootCertificates } from 'node:tls';
import { loadKem } from 'lattice-kem';
import { readPublicKey, readSecretKey } from 'lattice-kem/keys';
import { beforeAll, describe, expect, test } from 'vitest';
import { der, expectRefusal, hex, pem, type Sample, sample } from './samples.js';

const OID = '0609608648016503040402';
const ALGORITHM = der(0x30, OID);
const pkcs8 = (version, privateKey, ...rest) =>
  der(0x30, der(0x02, version), ALGORITHM, der(0x04, privateKey), ...rest);
const spki = (algorithm, bits) => der(0x30, algorithm, der(0x03, '00', bits));

let keys: Sample;
let other: Sample;
beforeAll(async () => {
  keys = await sample('ML-KEM-768');
  other = await sample('ML-KEM-768', 'another');
});

const refuser = (code) => (role, input, words) =>
  expectRefusal(() => keys[role].read(input), code, words);
const wrongKey = refuser('ERR_INVALID_KEY');
const malformed = refuser('ERR_INVALID_ENCODING');

describe('the wrong key is named', () => {
  test.each(['pem', 'der', 'jwk'])('a public key for a secret one and back, as %s', (format) => {
    const words = 'Expected a secret key for ML-KEM-768, got a public key for ML-KEM-768';
    wrongKey('secret', keys.public.write(format), words);
    wrongKey('public', keys.secret.write(format), 'got a secret key for ML-KEM-768; keep');
  });

  test.each(['ML-KEM-512', 'ML-KEM-1024', 'X-Wing'])('a key for %s', async (name) => {
    const foreign = await sample(name);
    for (const role of ['public', 'secret']) {
      for (const format of ['pem', 'der', 'jwk']) {
        wrongKey(role, foreign[role].write(format), `got a ${role} key for ${name}`);
      }
    }
  });

  test.each([
    ['RSA', { modulusLength: 1024 }, { public: 'pkcs1', secret: 'pkcs1' }],
    ['EC', { namedCurve: 'P-256' }, { secret: 'sec1' }],
    ['Ed25519', {}, {}],
    ['X25519', {}, {}],
    ['Ed448', {}, {}],
    ['X448', {}, {}],
  ])('a key for %s', (name, options, olderTypes) => {
    const { publicKey, privateKey } = generateKeyPairSync(name.toLowerCase(), options);
    for (const [role, key, usual] of [
      ['public', publicKey, 'spki'],
      ['secret', privateKey, 'pkcs8'],
    ]) {
      for (const format of ['pem', 'der', 'jwk']) {
        for (const type of [usual, olderTypes[role] ?? usual]) {
          wrongKey(role, key.export({ format, type }), `got a ${role} key for ${name}`);
        }
      }
    }
  });

  test.each([
    ['608648016503040311', 'ML-DSA-44'],
    ['608648016503040314', 'SLH-DSA'],
    ['2b0601040102820b080303', 'Kyber or a draft of ML-KEM'],
    ['2b0601040181b01a050602', 'Kyber or a draft of ML-KEM'],
    ['883703', 'the algorithm with OID 2.999.3'],
  ])('a key with the OID %s', (oid, name) => {
    const key = spki(der(0x30, der(0x06, oid)), keys.publicKey);
    wrongKey('public', key, `got a public key for ${name}`);
  });

  test('a certificate', () => {
    const [certificate] = rootCertificates;
    wrongKey('public', certificate, 'got an X.509 certificate; verify it');
    wrongKey('secret', Buffer.from(certificate.split('-----')[2], 'base64'), 'X.509 certificate');
  });

  test.each([
    ['OPENSSH PRIVATE KEY', 'an OpenSSH secret key'],
    ['PGP PRIVATE KEY BLOCK', 'a PGP block'],
    ['CERTIFICATE REQUEST', 'a certificate request'],
    ['DH PARAMETERS', 'a block of parameters'],
    ['X509 CRL', 'labelled neither PUBLIC KEY nor PRIVATE KEY'],
  ])('a block labelled %s', (label, words) => {
    wrongKey('secret', pem(label, keys.seed), words);
  });

  test('a certificate request', () => {
    const signed = der(0x30, '020100', der(0x30), keys.public.write('der'), der(0xa0));
    wrongKey('public', der(0x30, signed, der(0x30), '030100'), 'a certificate request');
  });

  test('an SSH key', () => {
    wrongKey('public', `ssh-ed25519 AAAAC3NzaC1lZDI1NTE5AAAAI${'x'.repeat(43)} me@host`, 'for SSH');
  });

  test('a PKCS#12 archive', () => {
    wrongKey('secret', der(0x30, '020103', der(0x30), der(0x30)), 'a PKCS#12 archive');
  });

  test('a JWK of another kind, without showing members that could be keys', () => {
    const jwk = keys.secret.write('jwk');
    wrongKey('secret', createSecretKey(keys.seed).export({ format: 'jwk' }), 'a symmetric key');
    wrongKey('secret', { ...jwk, alg: undefined }, 'a JWK without "alg"');
    wrongKey('secret', { ...jwk, alg: jwk.priv }, 'a JWK with an unknown "alg"');
    wrongKey('secret', { ...jwk, kty: jwk.priv }, 'a JWK whose "kty" is not "AKP"');
    const piece = 'kyc94vt9cdr69m0te9r267zdheps958q';
    wrongKey('secret', { ...jwk, alg: piece }, 'a JWK with an unknown "alg"');
    wrongKey('secret', { ...jwk, alg: 'Kyber768' }, 'got a secret key for Kyber768');
  });

  test('only the first few of many things', () => {
    const set = Array.from({ length: 12 }, (_, index) => ({ kty: 'AKP', alg: `HPKE-${index}` }));
    wrongKey('public', { keys: set }, /HPKE-0 and .*HPKE-1 and .*HPKE-2 and more$/);
  });

  test.each(['public', 'secret'])('two %s keys, since either could be meant', (role) => {
    const words = 'got 2 that are not all the same';
    wrongKey(role, keys[role].write('pem') + other[role].write('pem'), words);
    wrongKey(role, { keys: [keys[role].write('jwk'), other[role].write('jwk')] }, words);
  });

  test.each([
    ['pem', 'pkcs8'],
    ['der', 'pkcs8'],
    ['pem', 'sec1'],
  ])('an encrypted key, as %s of %s', (format, type) => {
    const { privateKey } = generateKeyPairSync('ec', { namedCurve: 'P-256' });
    const file = privateKey.export({ format, type, cipher: 'aes-256-cbc', passphrase: 'test' });
    const encrypted = refuser('ERR_ENCRYPTED_KEY');
    encrypted('secret', file, 'got an encrypted secret key; decrypt it');
    if (format === 'pem') encrypted('secret', keys.public.write('pem') + file, 'encrypted');
  });
});

describe('the parts of a key must agree', () => {
  test('the seed with the expanded key', () => {
    const both = der(0x30, der(0x04, other.seed), der(0x04, keys.secret.bytes));
    wrongKey('secret', pkcs8('00', both), 'a seed that does not give the expanded key');
  });

  test("a JWK's pub with its priv", () => {
    const jwk = { ...keys.secret.write('jwk'), pub: other.public.write('jwk').pub };
    wrongKey('secret', jwk, 'a public key that is not its own');
  });

  test('the optional public key of PKCS#8 with a seed or an expanded key', () => {
    for (const privateKey of [der(0x80, keys.seed), der(0x04, keys.secret.bytes)]) {
      const file = ({ publicKey }) =>
        pkcs8('01', privateKey, der(0xa0), der(0x81, '00', publicKey));
      expect(hex(keys.secret.read(file(keys)).export())).toBe(hex(keys.secret.bytes));
      wrongKey('secret', file(other), 'a public key that is not its own');
    }
  });

  test('the halves of an expanded key', () => {
    const withPart = (start, end) => {
      const expanded = Buffer.from(keys.secret.bytes);
      expanded.set(other.secret.bytes.subarray(start, end), start);
      return pkcs8('00', der(0x04, expanded));
    };
    wrongKey('secret', withPart(0, 3), 'cannot decapsulate for its own public key');
    wrongKey('secret', withPart(2336, 2368), 'hash');
  });

  test('the coefficients of a public key with the modulus', () => {
    wrongKey('public', spki(ALGORITHM, Buffer.alloc(1184, 0xff)), 'modulus');
  });
});

describe('damage is described', () => {
  test('in DER', () => {
    const seed = der(0x80, keys.seed);
    const good = pkcs8('00', seed);
    expect(hex(good)).toBe(hex(keys.secret.write('der')));
    for (const [input, words] of [
      [good.subarray(0, 64), 'cut short'],
      [Buffer.concat([good, Buffer.from('\n')]), 'trailing bytes'],
      [Buffer.concat([Buffer.from('3081', 'hex'), good.subarray(1)]), 'padded'],
      [Buffer.concat([Buffer.from('3080', 'hex'), good.subarray(2)]), 'indefinite'],
      [pkcs8('02', seed), 'version'],
      [pkcs8('00', seed, der(0x81, '00', keys.publicKey)), 'a further field'],
      [pkcs8('00', Buffer.concat([seed, Buffer.alloc(1)])), 'trailing bytes'],
      [pkcs8('00', Buffer.alloc(63, 7)), 'an early draft'],
      [
        pkcs8('00', der(0x04, keys.seed, '00')),
        '2400 bytes as the expanded key for ML-KEM-768, got 65',
      ],
      [pkcs8('00', der(0x80, keys.secret.bytes)), '64 bytes as the seed for ML-KEM-768, got 2400'],
      [good.toString(), 'read a DER file as bytes'],
    ]) {
      malformed('secret', input, words);
    }
    malformed('public', spki(der(0x30, OID, '0500'), keys.publicKey), 'parameters');
    malformed('public', der(0x30, ALGORITHM, der(0x03, '01', keys.publicKey)), 'unused bits');
    malformed('public', spki(ALGORITHM, keys.publicKey.subarray(1)), 'got 1183');
  });

  test('in PEM', () => {
    const good = keys.secret.write('pem');
    for (const [input, words] of [
      [good.split('\n')[0], 'needs quotes'],
      [good.slice(0, 100) + other.secret.write('pem'), 'cut short'],
      [good.replace('END PRIVATE', 'END PUBLIC'), 'another END line'],
      [good.replace('MFQ', 'MF*'), 'characters lost, added or changed'],
      [good.slice(good.indexOf('\n')), 'BEGIN line is missing or damaged'],
      [good.replaceAll('-----', '—–'), 'BEGIN line is missing or damaged'],
    ]) {
      malformed('secret', input, words);
    }
  });

  test('in bare base64, where neither of two keys is picked', () => {
    const [first, second] = [keys, other].map(({ secret }) =>
      Buffer.from(secret.write('der')).toString('base64'),
    );
    wrongKey('secret', `${first}\n${second}`, 'not all the same');
    wrongKey('secret', `NEW=${first}\nOLD=${second}`, 'not all the same');
  });

  test('in a JWK', () => {
    const jwk = keys.secret.write('jwk');
    for (const [input, words] of [
      [{ ...jwk, pub: undefined }, '"pub", got undefined'],
      [{ ...jwk, priv: 7 }, '"priv", got a number'],
      [{ ...jwk, priv: `*${jwk.priv}` }, 'characters lost, added or changed'],
      [{ ...jwk, priv: Buffer.from(keys.secret.bytes).toString('base64url') }, 'got 2400'],
      [{ keys: [] }, 'a JWK has a "kty" member'],
      [JSON.stringify(jwk).replace('"priv":"', '"priv":'), 'not valid JSON'],
    ]) {
      malformed('secret', input, words);
    }
  });
});

describe('input that is no key file', () => {
  test('raw bytes are sent to the import methods', () => {
    malformed('public', keys.publicKey, /raw public key.*kem\.importPublicKey/);
    malformed('secret', keys.seed, /raw seed.*kem\.importSecretKey/);
    malformed('secret', keys.secret.bytes, /raw secret key.*kem\.importSecretKey/);
    malformed('secret', keys.seed.toString('base64'), 'base64 of 64 bytes, the size of a raw seed');
    malformed('secret', hex(keys.seed), 'hex digits');
  });

  test.each([
    ['', 'empty input'],
    [Buffer.from('\ufeff\r\n'), 'empty input'],
    ['./keys/server.pem', 'a file name'],
    ['<html>Not found</html>', 'text with no key in it'],
    [Uint8Array.of(1, 2, 3), '3 bytes of other binary data'],
  ])('%j is described', (input, words) => malformed('secret', input, words));

  test('a value of another type is named', () => {
    const wrongType = refuser('ERR_INVALID_TYPE');
    wrongType('secret', undefined, 'got undefined');
    wrongType('secret', null, 'got null');
    wrongType('secret', 7, 'got a number');
    wrongType('secret', Promise.resolve(''), 'await it first');
    wrongType('secret', createSecretKey(keys.seed), 'KeyObject; export it first');
    wrongType('secret', keys.secretKey, 'SecretKey');
  });
});

describe('the size limit', () => {
  const LIMIT = 2 ** 20;

  test('admits 1 MB and not a byte more', () => {
    const padded = keys.secret.write('pem').padStart(LIMIT);
    expect(hex(keys.secret.read(padded).export())).toBe(hex(keys.secret.bytes));
    const jwk = { ...keys.secret.write('jwk'), pub: 'A'.repeat(LIMIT + 1) };
    for (const input of [` ${padded}`, Buffer.from(` ${padded}`), jwk]) {
      refuser('ERR_INPUT_TOO_LARGE')('secret', input, input === jwk ? '1 MB' : `got ${LIMIT + 1}`);
    }
  });

  // Work that grew with the square of the size would not end within the runner's time limit.
  test.each([
    '-',
    '-----BEGIN',
    '-----BEGIN A-----',
    '\\',
    '\\u',
    '{',
    '{, ',
    '{"a":',
    '[',
    '"',
    '=',
    'A',
    '#',
    '#publickey:age1pq1',
    'AGE-SECRET-KEY-PQ-1',
  ])('a megabyte of %s is refused', (piece) => {
    const input = piece.repeat(LIMIT / piece.length);
    expect(() => keys.secret.read(input)).toThrow(expect.objectContaining({ name: 'KemError' }));
  });
});

test('a scheme with single-use keys is pointed to export()', async () => {
  for (const name of ['NewHope-512-CPA', 'X25519+JarJar']) {
    const kem = await loadKem(name);
    for (const read of [readPublicKey, readSecretKey]) {
      expectRefusal(() => read(kem, ''), 'ERR_UNSUPPORTED_SCHEME', /got .*export\(\)/);
    }
  }
});

test('the first argument must be a loaded Kem', () => {
  const file = keys.secret.write('pem');
  expectRefusal(() => readSecretKey(file), 'ERR_INVALID_TYPE', 'got a string');
  expectRefusal(() => readSecretKey(loadKem('ML-KEM-768'), file), 'ERR_INVALID_TYPE', 'await');
});
