// Bandwidth against security, as a scatter plot that a pointer or the arrow keys can explore.
import { formatBytes } from '../../common/format.js';
import { svg } from '../dom.js';
import { type Axis, bandwidthAxis, securityAxis } from './axes.js';
import type { Row } from './rows.js';

export type Attacker = 'classical' | 'quantum';

interface Point {
  row: Row;
  bits: number;
  x: number;
  y: number;
}

const PADDING = { left: 48, right: 14, top: 26, bottom: 44 };
const POINTER_REACH = 28;
const MARKS = {
  standard: 'M0-7.5 7.5 0 0 7.5-7.5 0z',
  research: 'M-4.5 0a4.5 4.5 0 1 0 9 0a4.5 4.5 0 1 0-9 0',
  insecure: 'M0-6.5 6.5 5H-6.5z',
};
/** Named on a chart that is wide enough, above (-1) or below (1) their marks. */
const LANDMARKS: Record<string, -1 | 1> = {
  'X-Wing': -1,
  'ML-KEM-512': 1,
  'ML-KEM-768': 1,
  'ML-KEM-1024': 1,
  'FrodoKEM-640-AES': 1,
  'FrodoKEM-976-AES': 1,
  'FrodoKEM-1344-AES': 1,
  'NewHope-USENIX': -1,
  'Frodo-Recommended': -1,
  'Frodo-Challenge': -1,
};
const WIDTH_FOR_LANDMARKS = 640;
const KEY_STEPS: Record<string, number> = { ArrowRight: 1, ArrowLeft: -1 };

export class Chart {
  readonly #root: HTMLElement;
  readonly #readout: HTMLElement;
  readonly #hint: string;
  readonly #highlight = svg('g', { class: 'highlight' });
  #rows: readonly Row[] = [];
  #attacker: Attacker = 'quantum';
  /** In order of security. */
  #points: Point[] = [];
  #chosen: Row | undefined;

  constructor(root: HTMLElement, readout: HTMLElement) {
    this.#root = root;
    this.#readout = readout;
    this.#hint = readout.textContent ?? '';
    root.tabIndex = 0;
    new ResizeObserver(() => this.#draw()).observe(root);
    root.addEventListener('pointermove', (event) => this.#chooseNearest(event));
    root.addEventListener('pointerdown', (event) => this.#chooseNearest(event));
    root.addEventListener('keydown', (event) => this.#step(event));
  }

  show(rows: readonly Row[], attacker: Attacker): void {
    this.#rows = rows;
    this.#attacker = attacker;
    this.#draw();
  }

  #draw(): void {
    const { clientWidth: width, clientHeight: height } = this.#root;
    const analysed = this.#rows.flatMap((row) =>
      row.analysis ? [{ row, bits: row.analysis[`${this.#attacker}Bits`] }] : [],
    );
    const security = securityAxis(analysed.map(({ bits }) => bits));
    const bandwidth = bandwidthAxis(this.#rows.map(({ bytes }) => bytes));
    const [right, bottom] = [width - PADDING.right, height - PADDING.bottom];
    const across = stretch(security, PADDING.left, right);
    const up = stretch(bandwidth, bottom, PADDING.top);
    this.#points = analysed
      .map(({ row, bits }) => ({ row, bits, x: across(bits), y: up(row.bytes) }))
      .sort((a, b) => a.x - b.x || b.y - a.y);

    const grid = [
      ...security.ticks.flatMap((bits) => [
        svg('path', { d: `M${across(bits)} ${PADDING.top}V${bottom}` }),
        label(String(bits), across(bits), bottom + 17, 'middle'),
      ]),
      ...bandwidth.ticks.flatMap((bytes) => [
        svg('path', { d: `M${PADDING.left} ${up(bytes)}H${right}` }),
        label(`${bytes / 1000} kB`, PADDING.left - 7, up(bytes) + 4, 'end'),
      ]),
      label('↑ Public key and ciphertext', 0, 12, 'start'),
      label(`Bits of ${this.#attacker} security (core-SVP) →`, right, height - 4, 'end'),
    ];
    this.#root.replaceChildren(
      svg(
        'svg',
        { width, height, 'aria-hidden': 'true' },
        svg('g', { class: 'grid' }, ...grid),
        // The few standard schemes go last, so that the many research sets do not cover them.
        ...this.#points.filter((point) => !isStandard(point)).map(mark),
        ...this.#points.filter(isStandard).map(mark),
        ...(width < WIDTH_FOR_LANDMARKS ? [] : this.#points.flatMap(landmark)),
        this.#highlight,
      ),
    );
    this.#choose(this.#points.find(({ row }) => row === this.#chosen));
  }

  #choose(point: Point | undefined): void {
    this.#chosen = point?.row;
    const text = point ? this.#describe(point) : this.#hint;
    // Writing the same text again would have a screen reader repeat it.
    if (this.#readout.textContent !== text) this.#readout.textContent = text;
    this.#highlight.replaceChildren();
    this.#root.classList.toggle('exploring', point !== undefined);
    if (!point) return;
    const { row, x, y } = point;
    const leftward = x > this.#root.clientWidth / 2;
    this.#highlight.append(
      svg('circle', { cx: x, cy: y, r: 11 }),
      label(row.scheme.name, x + (leftward ? 10 : -10), y - 18, leftward ? 'end' : 'start'),
    );
  }

  #describe({ row: { scheme, bytes }, bits }: Point): string {
    const security = `${Math.floor(bits)} bits of ${this.#attacker} security`;
    return `${scheme.name} (${scheme.status}): ${formatBytes(bytes)}, ${security}.`;
  }

  #chooseNearest({ clientX, clientY }: PointerEvent): void {
    const { left, top } = this.#root.getBoundingClientRect();
    const distance = ({ x, y }: Point): number => Math.hypot(left + x - clientX, top + y - clientY);
    const [nearest] = this.#points.toSorted((a, b) => distance(a) - distance(b));
    this.#choose(nearest && distance(nearest) <= POINTER_REACH ? nearest : undefined);
  }

  #step(event: KeyboardEvent): void {
    const step = KEY_STEPS[event.key];
    if (!step || event.altKey || event.metaKey) return;
    event.preventDefault();
    const current = this.#points.findIndex(({ row }) => row === this.#chosen);
    this.#choose(this.#points.at(current < 0 ? 0 : (current + step) % this.#points.length));
  }
}

function stretch(axis: Axis, from: number, to: number): (value: number) => number {
  return (value) => from + (to - from) * axis.place(value);
}

function label(text: string, x: number, y: number, anchor: string): SVGElement {
  return svg('text', { x, y, 'text-anchor': anchor }, text);
}

function landmark({ row, x, y }: Point): SVGElement[] {
  const side = LANDMARKS[row.scheme.name];
  if (!side) return [];
  const text = label(row.scheme.name, x, y + 4 + 17 * side, 'middle');
  return [svg('g', { class: `landmark ${row.family.id}` }, text)];
}

function isStandard({ row }: Point): boolean {
  return row.scheme.status === 'standard';
}

function mark({ row, x, y }: Point): SVGElement {
  const transform = `translate(${x} ${y})`;
  return svg('path', { class: `mark ${row.family.id}`, d: MARKS[row.scheme.status], transform });
}
