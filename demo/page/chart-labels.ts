// Places the chart's text by its measured size, so that it holds at any width and font size.
import { svg } from './dom.js';

export interface Spot {
  x: number;
  y: number;
}

type Box = Pick<DOMRect, 'x' | 'y' | 'width' | 'height'>;

/** Half the width of the largest mark. */
const MARK_RADIUS = 8;

export function text(content: string, x: number, y: number, anchor: string): SVGTextElement {
  return svg('text', { x, y, 'text-anchor': anchor }, content) as SVGTextElement;
}

export function overlap(a: Box, b: Box): boolean {
  return a.x < b.x + b.width && b.x < a.x + a.width && a.y < b.y + b.height && b.y < a.y + a.height;
}

function move(label: SVGTextElement, across: number, down: number): void {
  label.setAttribute('x', String(Number(label.getAttribute('x')) + across));
  label.setAttribute('y', String(Number(label.getAttribute('y')) + down));
}

/** Moves a label inside the chart, and cuts short one that is wider than the chart. */
export function keepInside(label: SVGTextElement, width: number): void {
  const whole = label.textContent ?? '';
  for (let kept = whole.length - 1; kept > 0 && label.getBBox().width > width; kept--) {
    label.textContent = `${whole.slice(0, kept)}…`;
  }
  const box = label.getBBox();
  move(label, Math.max(-box.x, Math.min(0, width - box.x - box.width)), Math.max(0, -box.y));
}

/**
 * Puts each label in the first place around its mark that covers no mark or other label. A label
 * with no such place is removed, since pointing at its mark still names it.
 */
export function placeLabels(
  labels: readonly { label: SVGTextElement; mark: Spot; side: -1 | 1 }[],
  marks: readonly Spot[],
  area: Box,
): void {
  const size = 2 * MARK_RADIUS;
  const taken: Box[] = marks.map(({ x, y }) => ({
    x: x - MARK_RADIUS,
    y: y - MARK_RADIUS,
    width: size,
    height: size,
  }));
  for (const { label, mark, side } of labels) {
    const { x, y, width, height } = label.getBBox();
    const [across, down] = [(width + size) / 2 + 1, (height + size) / 2 + 1];
    const steps = [side, -side, 0].flatMap((row) => [0, 1, -1].map((column) => ({ row, column })));
    const free = steps
      .map(({ row, column }) => ({
        x: mark.x + column * (row ? across - size : across) - width / 2,
        y: mark.y + row * down - height / 2,
        width,
        height,
      }))
      .filter((box) => box.x >= area.x && box.x + width <= area.x + area.width)
      .filter((box) => box.y >= area.y && box.y + height <= area.y + area.height)
      .find((box) => !taken.some((other) => overlap(box, other)));
    if (free) {
      move(label, free.x - x, free.y - y);
      taken.push(free);
    } else label.remove();
  }
}
