export function toHex(bytes: Uint8Array): string {
  return Array.from(bytes, (byte) => byte.toString(16).padStart(2, '0')).join('');
}

/** `hex` must hold pairs of hexadecimal digits. */
export function fromHex(hex: string): Uint8Array<ArrayBuffer> {
  return Uint8Array.from(hex.match(/../g) ?? [], (pair) => Number.parseInt(pair, 16));
}

export function formatFingerprint(hex: string): string {
  return hex.replace(/(.{4})(?=.)/g, '$1 ');
}

export function formatCount(count: number): string {
  return count.toLocaleString('en-US');
}

export function formatBytes(count: number): string {
  return `${formatCount(count)} ${count === 1 ? 'byte' : 'bytes'}`;
}

export function formatTime(milliseconds: number): string {
  // Browsers round their clocks, so a fast call can appear to take no time.
  if (milliseconds === 0) return 'under a clock tick';
  const rounded = Number(milliseconds.toPrecision(3));
  return rounded < 1 ? `${Math.max(1, Math.round(rounded * 1000))} µs` : `${rounded} ms`;
}
