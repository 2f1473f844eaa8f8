export const P = 2n ** 255n - 19n;

export function fromNumber(value: bigint) {
  return Buffer.from(value.toString(16).padStart(64, '0'), 'hex').reverse();
}

export function toNumber(bytes: Uint8Array) {
  return BigInt(`0x${Buffer.from(bytes).reverse().toString('hex')}`);
}

/** Every encoding of a point of order 2, 4 or 8, on the curve or its twist. */
export const smallOrderPoints = [
  0n,
  1n,
  325606250916557431795983626356110631294008115727848805560023387167927233504n,
  39382357235489614581723060781553021112529911719440698176882885853963445705823n,
  P - 1n,
  P,
  P + 1n,
]
  .flatMap((u) => [u, u + 2n ** 255n])
  .map(fromNumber);
