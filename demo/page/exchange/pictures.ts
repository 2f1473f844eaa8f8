// Pictures of bytes. Both take their colour from the style sheet.
import { fromHex } from '../../common/format.js';
import { svg } from '../dom.js';

const MOSAIC_ASPECT = 7;
const SHADES = 8;
const GAP = 0.14;

/** Columns that make a message of this length a wide strip. */
export function mosaicColumns(length: number): number {
  return Math.ceil(Math.sqrt(length * MOSAIC_ASPECT));
}

/** One square per byte, stronger for a greater value. A path per shade keeps the DOM small. */
export function mosaic(bytes: Uint8Array, columns: number): SVGElement {
  const side = 1 - GAP;
  const outlines = Array.from({ length: SHADES }, () => '');
  bytes.forEach((byte, index) => {
    const corner = `M${index % columns} ${Math.floor(index / columns)}`;
    outlines[Math.floor((byte * SHADES) / 256)] += `${corner}h${side}v${side}h-${side}z`;
  });
  return svg(
    'svg',
    { viewBox: `0 0 ${columns} ${Math.ceil(bytes.length / columns)}`, 'aria-hidden': 'true' },
    ...outlines.map((d, shade) => svg('path', { d, opacity: (shade + 1) / SHADES })),
  );
}

/** A 64-bit fingerprint as an 8 by 8 lattice, with a large point for each set bit. */
export function emblem(fingerprint: string): SVGElement {
  const points = [...fromHex(fingerprint)].flatMap((byte, row) =>
    Array.from({ length: 8 }, (_, column) => {
      const size = (byte << column) & 0x80 ? { r: 0.38, opacity: 1 } : { r: 0.12, opacity: 0.4 };
      return svg('circle', { cx: column + 0.5, cy: row + 0.5, ...size });
    }),
  );
  return svg('svg', { viewBox: '0 0 8 8', 'aria-hidden': 'true' }, ...points);
}
