// Stands in for module-text.ts in Node, where the time to start matters more than the size: that
// loop wakes the optimising compiler, and adds a tenth to a cold start.

export function moduleBytes(text: string): Uint8Array<ArrayBuffer> {
  return Buffer.from(text, 'base64');
}
