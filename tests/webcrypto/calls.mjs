// A table of good and bad calls, for any implementation of the draft. It runs in browsers too.

const HYBRIDS = ['MLKEM768-X25519', 'MLKEM768-P256', 'MLKEM1024-P384'];
export const NAMES = ['ML-KEM-512', 'ML-KEM-768', 'ML-KEM-1024', ...HYBRIDS];

const PUBLIC = ['encapsulateKey', 'encapsulateBits'];
const PRIVATE = ['decapsulateKey', 'decapsulateBits'];
const HMAC = { name: 'HMAC', hash: 'SHA-256' };

const counting = (length) => Uint8Array.from({ length }, (_, index) => index);
const hex = (buffer) =>
  Array.from(new Uint8Array(buffer), (byte) => byte.toString(16).padStart(2, '0')).join('');
const same = (a, b) => hex(a) === hex(b);
const edited = (buffer, at, ...bytes) => {
  const copy = new Uint8Array(buffer.slice(0));
  copy.set(bytes, at < 0 ? copy.length + at : at);
  return copy;
};

function detached(buffer) {
  const copy = new Uint8Array(buffer).slice();
  structuredClone(copy, { transfer: [copy.buffer] });
  return copy;
}

const base64url = (bytes) =>
  btoa(String.fromCharCode(...bytes))
    .replaceAll('+', '-')
    .replaceAll('/', '_')
    .replaceAll('=', '');

function der(tag, ...parts) {
  const content = parts.flatMap((part) => [...new Uint8Array(part)]);
  const { length } = content;
  const header = length < 0x80 ? [length] : [0x82, length >> 8, length & 0xff];
  return Uint8Array.from([tag, ...header, ...content]);
}

/** Turns a result into JSON that two implementations can be compared by. */
async function shown(value) {
  if (value instanceof ArrayBuffer) {
    return `${value.byteLength} bytes, ${hex(await crypto.subtle.digest('SHA-256', value))}`;
  }
  if (value instanceof CryptoKey) {
    const { type, extractable, algorithm, usages } = value;
    return { tag: `${value}`, type, extractable, algorithm, usages };
  }
  if (typeof value !== 'object' || !value) return value;
  const members = Object.entries(value).map(async ([name, member]) => [name, await shown(member)]);
  return Object.fromEntries(await Promise.all(members));
}

/** Each row is a label, a call, and the error that the draft gives it, if any. */
async function rowsFor(subtle, name) {
  const hybrid = HYBRIDS.includes(name);
  const other = name === 'ML-KEM-768' ? 'ML-KEM-1024' : 'ML-KEM-768';
  const seed = counting(hybrid ? 32 : 64);
  const read = (format, data, usages, extractable = true) =>
    subtle.importKey(format, data, name, extractable, usages);
  const secret = await read('raw-seed', seed, PRIVATE);
  const locked = await read('raw-seed', seed, ['decapsulateBits'], false);
  const open = await subtle.getPublicKey(secret, PUBLIC);
  const useless = await subtle.getPublicKey(secret, []);
  const raw = await subtle.exportKey('raw-public', open);
  const jwk = await subtle.exportKey('jwk', secret);
  const { priv, key_ops, ...publicJwk } = jwk;
  const { ciphertext, sharedKey } = await subtle.encapsulateBits(name, open);
  const aes = await subtle.importKey('raw', counting(32), 'AES-GCM', true, [
    'wrapKey',
    'unwrapKey',
  ]);
  const keyWrap = await subtle.importKey('raw', counting(32), 'AES-KW', true, [
    'wrapKey',
    'unwrapKey',
  ]);
  const gcm = { name: 'AES-GCM', iv: counting(12) };

  const generate =
    (...args) =>
    () =>
      subtle.generateKey(...args);
  const withJwk =
    (change, usages = PRIVATE) =>
    () =>
      read('jwk', { ...jwk, ...change }, usages);
  const decapsulated = (bytes) => subtle.decapsulateBits(name, secret, bytes);
  const asKey =
    (...args) =>
    () =>
      subtle.decapsulateKey(name, secret, ciphertext, ...args);
  const rewrapped = (format, key, algorithm) => async () => {
    const wrapped = await subtle.wrapKey(format, secret, key, algorithm);
    const back = await subtle.unwrapKey(format, wrapped, key, algorithm, name, true, PRIVATE);
    return [back, await subtle.exportKey('raw-seed', back)];
  };
  const encapsulateTo = (bytes) => async () =>
    subtle.encapsulateBits(name, await read('raw-public', bytes, PUBLIC));

  const rows = [
    ['generate', generate({ name }, false, [...PRIVATE, ...PUBLIC, ...PRIVATE].reverse())],
    ['generate, lower case', generate(name.toLowerCase(), 1, new Set(['decapsulateKey']))],
    ['generate, no usage', generate(name, true, []), 'SyntaxError'],
    ['generate, only public usages', generate(name, true, PUBLIC), 'SyntaxError'],
    ['generate, a foreign usage', generate(name, true, [...PRIVATE, 'sign']), 'SyntaxError'],
    ['generate, an unknown usage', generate(name, true, ['fly']), 'TypeError'],
    ['generate, a string of usages', generate(name, true, 'decapsulateKey'), 'TypeError'],
    ['generate, too few arguments', generate(name, true), 'TypeError'],
    ['generate, no name', generate({}, true, PRIVATE), 'TypeError'],

    ['keys', async () => [secret, locked, open, useless]],
    [
      'public key of a locked key',
      async () => subtle.exportKey('jwk', await subtle.getPublicKey(locked, PUBLIC)),
    ],
    ['public key of a public key', () => subtle.getPublicKey(open, PRIVATE), 'InvalidAccessError'],
    ['public key, private usages', () => subtle.getPublicKey(secret, PRIVATE), 'SyntaxError'],
    ['public key of no key', () => subtle.getPublicKey({}, []), 'TypeError'],

    ['export', async () => [raw, jwk, await subtle.exportKey('raw-seed', secret)]],
    ['export, locked', () => subtle.exportKey('raw-seed', locked), 'InvalidAccessError'],
    ['export, locked, as JWK', () => subtle.exportKey('jwk', locked), 'InvalidAccessError'],
    [
      'export, seed of a public key',
      () => subtle.exportKey('raw-seed', open),
      'InvalidAccessError',
    ],
    [
      'export, private key as public',
      () => subtle.exportKey('raw-public', secret),
      'InvalidAccessError',
    ],
    ['export, no format', () => subtle.exportKey('pem', open), 'TypeError'],
    ['export, no key', () => subtle.exportKey('jwk', raw), 'TypeError'],
    ...['raw', 'raw-private', 'raw-secret', ...(hybrid ? ['spki', 'pkcs8'] : [])].flatMap(
      (format) => [
        [
          `export ${format}`,
          () => subtle.exportKey(format, format === 'spki' ? open : secret),
          'NotSupportedError',
        ],
        [
          `import ${format}`,
          () => read(format, seed, format === 'spki' ? [] : PRIVATE),
          'NotSupportedError',
        ],
      ],
    ),

    [
      'import, a view',
      async () =>
        subtle.exportKey(
          'jwk',
          await read('raw-seed', new DataView(Uint8Array.of(9, ...seed).buffer, 1), PRIVATE),
        ),
    ],
    [
      'import, then overwrite',
      async () => {
        const copy = seed.slice();
        const key = read('raw-seed', copy, PRIVATE);
        copy.fill(0);
        return subtle.exportKey('raw-seed', await key);
      },
    ],
    ['import, a locked public key', () => read('raw-public', raw, [], false)],
    [
      'import, an unreduced key',
      () => read('raw-public', edited(raw, 0, 0xff, 0xff), []),
      'DataError',
    ],
    ['import, a short seed', () => read('raw-seed', seed.slice(1), PRIVATE), 'DataError'],
    ['import, a short public key', () => read('raw-public', raw.slice(1), PUBLIC), 'DataError'],
    ['import, usages come before data', () => read('raw-public', seed, PRIVATE), 'SyntaxError'],
    ['import, data comes before no usage', () => read('raw-seed', raw, []), 'DataError'],
    ['import, no usage', () => read('raw-seed', seed, []), 'SyntaxError'],
    ['import, a detached seed', () => read('raw-seed', detached(seed), PRIVATE), 'DataError'],
    ['import, a detached buffer', () => read('raw-public', detached(raw).buffer, []), 'DataError'],
    ['import, text', () => read('raw-seed', 'seed', PRIVATE), 'TypeError'],
    ['import, a JWK as bytes', () => read('raw-seed', jwk, PRIVATE), 'TypeError'],
    ['import, no format', () => read('der', seed, PRIVATE), 'TypeError'],

    ['JWK', withJwk({ use: 'enc', kid: 'a' }, ['decapsulateKey'])],
    [
      'JWK, public',
      async () => subtle.exportKey('raw-public', await read('jwk', publicJwk, PUBLIC)),
    ],
    ['JWK, any use without usages', () => read('jwk', { ...publicJwk, use: 'sig' }, [])],
    ['JWK, not extractable', () => read('jwk', { ...jwk, ext: false }, PRIVATE, false)],
    ['JWK, public usages', withJwk({}, PUBLIC), 'SyntaxError'],
    ['JWK, no usage', withJwk({}, []), 'SyntaxError'],
    ['JWK, key_ops of the wrong type', withJwk({ key_ops: 5 }), 'TypeError'],
    ...Object.entries({
      'another kty': { kty: 'OKP' },
      'another alg': { alg: other },
      'alg in lower case': { alg: name.toLowerCase() },
      'no alg': { alg: undefined },
      'another use': { use: 'sig' },
      'too few key_ops': { key_ops: ['decapsulateKey'] },
      'repeated key_ops': { key_ops: [...key_ops, ...key_ops] },
      'ext false': { ext: false },
      'no pub': { pub: undefined },
      'a short pub': { pub: jwk.pub.slice(4) },
      'another seed': { priv: `B${priv.slice(1)}` },
      'an empty seed': { priv: '' },
      'a seed that is no base64': { priv: `é${priv.slice(1)}` },
      'a padded seed': { priv: priv.padEnd(4 * Math.ceil(priv.length / 4), '=') },
      'a plus': { pub: jwk.pub.replace('-', '+') },
      'a slash': { pub: jwk.pub.replace('_', '/') },
    }).map(([label, change]) => [`JWK, ${label}`, withJwk(change), 'DataError']),
    [
      'JWK, an unreduced key',
      () => read('jwk', { ...publicJwk, pub: base64url(edited(raw, 0, 0xff, 0xff)) }, []),
      'DataError',
    ],

    [
      'bits',
      async () => [
        ciphertext.byteLength,
        sharedKey.byteLength,
        same(await decapsulated(ciphertext), sharedKey),
      ],
    ],
    [
      'bits, an altered ciphertext',
      async () => same(await decapsulated(edited(ciphertext, 0, 1, 2, 3, 4, 5)), sharedKey),
    ],
    ['bits, a short ciphertext', () => decapsulated(ciphertext.slice(1)), 'OperationError'],
    ['bits, a detached ciphertext', () => decapsulated(detached(ciphertext)), 'OperationError'],
    [
      'bits, then overwrite',
      async () => {
        const copy = edited(ciphertext, 0);
        const bits = decapsulated(copy);
        copy.fill(0);
        return same(await bits, sharedKey);
      },
    ],
    ['bits, text', () => decapsulated('ciphertext'), 'TypeError'],
    ['bits, another KEM', () => subtle.encapsulateBits(other, open), 'InvalidAccessError'],
    ['bits, no KEM', () => subtle.encapsulateBits('AES-GCM', open), 'NotSupportedError'],
    ['bits, no usage', () => subtle.encapsulateBits(name, useless), 'InvalidAccessError'],
    ['bits, a private key', () => subtle.encapsulateBits(name, secret), 'InvalidAccessError'],
    [
      'bits, a public key',
      () => subtle.decapsulateBits(name, open, ciphertext),
      'InvalidAccessError',
    ],
    ['bits, an AES key', () => subtle.encapsulateBits(name, aes), 'InvalidAccessError'],
    ['bits, no key', () => subtle.encapsulateBits(name, raw), 'TypeError'],

    [
      'key',
      async () => {
        const sent = await subtle.encapsulateKey(
          name,
          open,
          { name: 'AES-GCM', length: 128 },
          true,
          ['encrypt'],
        );
        const bits = await decapsulated(sent.ciphertext);
        return [sent.sharedKey, same(await subtle.exportKey('raw-secret', sent.sharedKey), bits)];
      },
    ],
    ['key, HMAC', asKey({ ...HMAC, length: 256 }, false, ['sign'])],
    [
      'key, then overwrite',
      async () => {
        const [algorithm, usages] = [{ name: 'HMAC', hash: { name: 'SHA-256' } }, ['sign']];
        const keys = [
          asKey(algorithm, false, usages)(),
          subtle
            .encapsulateKey(name, open, algorithm, false, usages)
            .then(({ sharedKey }) => sharedKey),
        ];
        algorithm.hash.name = 'ROT13';
        usages.pop();
        return Promise.all(keys);
      },
    ],
    ['key, HKDF', asKey('hkdf', false, ['deriveBits'])],
    ['key, AES-KW', asKey('AES-KW', true, ['wrapKey'])],
    ['key, short HMAC', asKey({ ...HMAC, length: 128 }, false, ['sign']), 'DataError'],
    ['key, HMAC without a hash', asKey('HMAC', false, ['sign']), 'TypeError'],
    ['key, extractable HKDF', asKey('HKDF', true, ['deriveBits']), 'SyntaxError'],
    ['key, a foreign usage', asKey('AES-GCM', true, ['sign']), 'SyntaxError'],
    ['key, no usage', asKey('AES-GCM', true, []), 'SyntaxError'],
    ['key, no secret algorithm', asKey('Ed25519', true, ['sign']), 'NotSupportedError'],
    [
      'key, algorithms come before access',
      () => subtle.encapsulateKey(other, open, 'ROT13', true, []),
      'NotSupportedError',
    ],
    [
      'key, only the usage for bits',
      () => subtle.decapsulateKey(name, locked, ciphertext, 'AES-GCM', true, ['decrypt']),
      'InvalidAccessError',
    ],

    ['wrap', () => subtle.wrapKey('raw-seed', secret, aes, gcm)],
    [
      'wrap, then overwrite',
      () => {
        const iv = counting(12);
        const wrapped = subtle.wrapKey('raw-public', open, aes, { ...gcm, iv });
        iv.fill(0);
        return wrapped;
      },
    ],
    [
      'wrap, detached data',
      () => subtle.wrapKey('raw-seed', secret, aes, { ...gcm, additionalData: detached(seed) }),
      'TypeError',
    ],
    ['wrap and unwrap', rewrapped('raw-seed', keyWrap, 'AES-KW')],
    ['wrap and unwrap a JWK', rewrapped('jwk', aes, gcm)],
    ['wrap and unwrap a JWK in blocks', rewrapped('jwk', keyWrap, 'AES-KW')],
    ['wrap, locked', () => subtle.wrapKey('raw-seed', locked, aes, gcm), 'InvalidAccessError'],
    ['wrap under a KEM key', () => subtle.wrapKey('raw', aes, open, gcm), 'InvalidAccessError'],
    [
      'unwrap, altered',
      () => subtle.unwrapKey('raw-seed', counting(80), aes, gcm, name, true, PRIVATE),
      'OperationError',
    ],
    [
      'unwrap, no JWK',
      async () =>
        subtle.unwrapKey(
          'jwk',
          await subtle.wrapKey('raw', aes, aes, gcm),
          aes,
          gcm,
          name,
          true,
          PRIVATE,
        ),
      'DataError',
    ],
    ['encrypt with a KEM key', () => subtle.encrypt(gcm, open, seed), 'InvalidAccessError'],
    ['derive with a KEM', () => subtle.deriveBits(name, secret, 256), 'NotSupportedError'],
  ];

  if (hybrid) {
    const point = new Uint8Array(32);
    return [
      ...rows,
      // Any 32 bytes are an X25519 key, and one of small order shows only in the result.
      [
        'a bad point in the key',
        encapsulateTo(edited(raw, -32, ...point)),
        name.endsWith('X25519') ? 'OperationError' : 'DataError',
      ],
      [
        'a bad point in the ciphertext',
        () => decapsulated(edited(ciphertext, -32, ...point)),
        'OperationError',
      ],
    ];
  }
  const [spki, pkcs8] = [
    await subtle.exportKey('spki', open),
    await subtle.exportKey('pkcs8', secret),
  ];
  const oid = pkcs8.slice(7, 18);
  const container = (form, identifier = der(0x30, oid)) =>
    der(0x30, der(2, [0]), identifier, der(4, form));
  const withPublicKey = (bytes) =>
    der(0x30, der(2, [1]), der(0x30, oid), der(4, der(0x80, seed)), der(0x81, [0], bytes));
  const withPkcs8 = (bytes) => () => read('pkcs8', bytes, PRIVATE);
  return [
    ...rows,
    ['DER', async () => [spki, pkcs8]],
    ['spki', async () => subtle.exportKey('raw-public', await read('spki', spki, PUBLIC))],
    [
      'pkcs8',
      async () => subtle.exportKey('raw-seed', await withPkcs8(container(der(0x80, seed)))()),
    ],
    ['spki of a private key', () => subtle.exportKey('spki', secret), 'InvalidAccessError'],
    ['pkcs8 of a public key', () => subtle.exportKey('pkcs8', open), 'InvalidAccessError'],
    ['spki of another KEM', () => subtle.importKey('spki', spki, other, true, []), 'DataError'],
    ['spki, an unreduced key', () => read('spki', edited(spki, 22, 0xff, 0xff), []), 'DataError'],
    [
      'spki, a byte after it',
      () => read('spki', Uint8Array.of(...new Uint8Array(spki), 0), []),
      'DataError',
    ],
    ['spki, cut', () => read('spki', spki.slice(0, -1), []), 'DataError'],
    ['spki, empty', () => read('spki', new ArrayBuffer(0), []), 'DataError'],
    ['spki as pkcs8', withPkcs8(spki), 'DataError'],
    [
      'pkcs8 of another KEM',
      () => subtle.importKey('pkcs8', pkcs8, other, true, PRIVATE),
      'DataError',
    ],
    ['pkcs8, with its public key', withPkcs8(withPublicKey(raw))],
    [
      'pkcs8, with another public key',
      withPkcs8(withPublicKey(edited(raw, -4, 1, 2, 3, 4))),
      'DataError',
    ],
    ['pkcs8, a byte after it', withPkcs8(Uint8Array.of(...new Uint8Array(pkcs8), 0)), 'DataError'],
    ['pkcs8, cut', withPkcs8(pkcs8.slice(0, -1)), 'DataError'],
    ['pkcs8, a short seed', withPkcs8(container(der(0x80, seed.slice(1)))), 'DataError'],
    [
      'pkcs8, parameters',
      withPkcs8(container(der(0x80, seed), der(0x30, oid, [5, 0]))),
      'DataError',
    ],
  ];
}

function supportRows(supports, name) {
  const asked = [
    ...[
      'generateKey',
      'importKey',
      'exportKey',
      'getPublicKey',
      ...PUBLIC,
      ...PRIVATE,
      'sign',
      'wrapKey',
      'fly',
    ].map((operation) => [operation, name]),
    ['generateKey', { name: name.toLowerCase() }],
    ['generateKey', 'X-Wing'],
    ...['AES-GCM', 'HKDF', HMAC, { ...HMAC, length: 128 }, 'HMAC', 'Ed25519', 'ROT13'].map(
      (shared) => ['encapsulateKey', name, shared],
    ),
    ...[
      'AES-KW',
      'RSA-OAEP',
      'AES-GCM',
      { name: 'AES-GCM', iv: counting(12) },
      { name: 'AES-CBC', iv: counting(16) },
      { name: 'AES-CTR', counter: counting(16), length: 64 },
      { name: 'AES-CTR', length: 64 },
      'HKDF',
      name,
    ].flatMap((cipher) => ['wrapKey', 'unwrapKey'].map((operation) => [operation, cipher, name])),
  ];
  return asked.map((args) => [`supports ${JSON.stringify(args)}`, async () => supports(...args)]);
}

/** Gives each call's result or error name, and the calls that do not end as the draft says. */
export async function runCalls({ subtle, supports }, name) {
  const [results, departures] = [{}, {}];
  for (const [label, call, expected] of [
    ...(await rowsFor(subtle, name)),
    ...supportRows(supports, name),
  ]) {
    let thrown;
    // A method that throws, where it should reject, ends the run.
    results[label] = await call().then(shown, (error) => {
      const isStandard = error instanceof (error.name === 'TypeError' ? TypeError : DOMException);
      thrown = isStandard ? error.name : `${error}, of the wrong class`;
      return thrown;
    });
    if (thrown !== expected) departures[label] = thrown ?? 'accepted';
  }
  return { results, departures };
}
