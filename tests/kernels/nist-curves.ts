// P-256 and P-384 for tests: the constants of SP 800-186, 3.2.1, and node:crypto as the reference.
import { createECDH, createHash, ECDH } from 'node:crypto';

export const bigEndian = (value: bigint, width: number) =>
  Buffer.from(value.toString(16).padStart(2 * width, '0'), 'hex');
export const fromBigEndian = (bytes: Uint8Array) =>
  BigInt(`0x${Buffer.from(bytes).toString('hex')}`);

function curve(scheme: string, nodeName: string, bits: number, p: bigint, order: bigint) {
  const width = bits / 8;
  const ecdh = (scalar: bigint) => {
    const own = createECDH(nodeName);
    own.setPrivateKey(bigEndian(scalar, width));
    return own;
  };
  const encode = (x: bigint, y: bigint, tag = 4) =>
    Buffer.concat([Buffer.of(tag), bigEndian(x, width), bigEndian(y, width)]);
  const decode = (point: Buffer) =>
    [point.subarray(1, 1 + width), point.subarray(1 + width)].map(fromBigEndian);

  /** The first point whose x is one of `start`, `start + step` and so on. */
  function pointNear(start: bigint, step: bigint): Buffer {
    try {
      const compressed = Buffer.concat([Buffer.of(2), bigEndian(start, width)]);
      return ECDH.convertKey(compressed, nodeName) as Buffer;
    } catch {
      return pointNear(start + step, step);
    }
  }

  const [x, y] = decode(ecdh(7n).getPublicKey());
  const [smallX, itsY] = decode(pointNear(0n, 1n));
  return {
    scheme,
    bits,
    width,
    p,
    order,
    decode,
    pointNear,
    multiple: (scalar: bigint) => ecdh(scalar).getPublicKey(),
    secret: (scalar: bigint, point: Buffer) => ecdh(scalar).computeSecret(point),
    seeded: (label: string) =>
      fromBigEndian(createHash('shake128', { outputLength: width }).update(label).digest()) % order,
    badPoints: [
      ...[0, 2, 3, 5, 6, 7, 0x84].map((tag) => encode(x, y, tag)),
      encode(x, y ^ 1n),
      encode(x ^ 1n, y),
      encode(y, x),
      encode(0n, 0n),
      encode(0n, 0n, 0),
      encode(p, p),
      encode(smallX + p, itsY), // on the curve, but for the range
      encode(2n ** BigInt(bits) - 1n, 2n ** BigInt(bits) - 1n),
    ],
  };
}

export const nistCurves = [
  curve(
    'MLKEM768-P256',
    'prime256v1',
    256,
    2n ** 256n - 2n ** 224n + 2n ** 192n + 2n ** 96n - 1n,
    0xffffffff00000000ffffffffffffffffbce6faada7179e84f3b9cac2fc632551n,
  ),
  curve(
    'MLKEM1024-P384',
    'secp384r1',
    384,
    2n ** 384n - 2n ** 128n - 2n ** 96n + 2n ** 32n - 1n,
    0xffffffffffffffffffffffffffffffffffffffffffffffffc7634d81f4372ddf581a0db248b0a77aecec196accc52973n,
  ),
];
