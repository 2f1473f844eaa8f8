// Bandwidth against security, as a scatter plot that a pointer or the arrow keys can explore.
import type { Scheme } from '../common/families.js';
import { formatBytes } from '../common/format.js';
import { type Axis, bandwidthAxis, securityAxis } from './axes.js';
import { svg } from './dom.js';

export type Attacker = 'classical' | 'quantum';

export interface Mark {
  name: string;
  status: Scheme['status'];
  /** Classes that colour it. */
  tone: string;
  bytes: number;
  bits: number;
  /** Written beside it, above (-1) or below (1). */
  label?: { text: string; side: -1 | 1 } | undefined;
  /** Said of it when it is pointed at. */
  note?: string;
}

export interface Plot {
  marks: readonly Mark[];
  attacker: Attacker;
  /** Points that the axes cover besides the marks. */
  frame?: readonly Pick<Mark, 'bytes' | 'bits'>[];
  /** Magnifies both axes around the mark of this name. */
  zoom?: { factor: number; name: string };
}

interface Point extends Mark {
  x: number;
  y: number;
  inView: boolean;
}

const PADDING = { left: 52, right: 14, top: 26, bottom: 44 };
const POINTER_REACH = 28;
const USUAL_GOAL_BITS = 128;
const SHAPES = {
  standard: 'M0-7.5 7.5 0 0 7.5-7.5 0z',
  research: 'M-4.5 0a4.5 4.5 0 1 0 9 0a4.5 4.5 0 1 0-9 0',
  insecure: 'M0-6.5 6.5 5H-6.5z',
};
const KEY_STEPS: Record<string, number> = { ArrowRight: 1, ArrowLeft: -1 };

export class Chart {
  /** Called with the mark that was clicked or stepped to. */
  onPick: ((name: string) => void) | undefined;
  readonly #root: HTMLElement;
  readonly #readout: HTMLElement;
  readonly #hint: string;
  readonly #highlight = svg('g', { class: 'highlight' });
  #plot: Plot = { marks: [], attacker: 'quantum' };
  /** In order of security. */
  #points: Point[] = [];
  #chosen: string | undefined;

  constructor(root: HTMLElement, readout: HTMLElement) {
    this.#root = root;
    this.#readout = readout;
    this.#hint = readout.textContent ?? '';
    root.tabIndex = 0;
    new ResizeObserver(() => this.#draw()).observe(root);
    root.addEventListener('pointermove', (event) => this.#choose(this.#nearest(event)));
    root.addEventListener('pointerdown', (event) => this.#pick(this.#nearest(event)));
    root.addEventListener('keydown', (event) => this.#step(event));
  }

  show(plot: Plot): void {
    this.#plot = plot;
    this.#draw();
  }

  #axes(): [security: Axis, bandwidth: Axis] {
    const { marks, frame = [], zoom } = this.#plot;
    const covered = [...marks, ...frame];
    const centre = marks.find(({ name }) => name === zoom?.name);
    const factor = zoom?.factor ?? 1;
    return [
      securityAxis(
        covered.map(({ bits }) => bits),
        { factor, centre: centre?.bits },
      ),
      bandwidthAxis(
        covered.map(({ bytes }) => bytes),
        { factor, centre: centre?.bytes },
      ),
    ];
  }

  #draw(): void {
    const { clientWidth: width, clientHeight: height } = this.#root;
    const { marks, attacker } = this.#plot;
    const [security, bandwidth] = this.#axes();
    const [right, bottom] = [width - PADDING.right, height - PADDING.bottom];
    const across = stretch(security, PADDING.left, right);
    const up = stretch(bandwidth, bottom, PADDING.top);
    this.#points = marks
      .map((mark) => ({
        ...mark,
        x: across(mark.bits),
        y: up(mark.bytes),
        inView: covers(security, mark.bits) && covers(bandwidth, mark.bytes),
      }))
      .sort((a, b) => a.x - b.x || b.y - a.y);
    const visible = this.#points.filter(({ inView }) => inView);

    const upright = (bits: number) =>
      svg('path', { d: `M${across(bits)} ${PADDING.top}V${bottom}` });
    const grid = [
      ...security.ticks.flatMap((bits) => [
        upright(bits),
        text(String(bits), across(bits), bottom + 17, 'middle'),
      ]),
      ...bandwidth.ticks.flatMap((bytes) => [
        svg('path', { d: `M${PADDING.left} ${up(bytes)}H${right}` }),
        text(`${bytes / 1000} kB`, PADDING.left - 7, up(bytes) + 4, 'end'),
      ]),
      text('↑ Public key and ciphertext', 0, 12, 'start'),
      text(`Bits of ${attacker} security (core-SVP) →`, right, height - 4, 'end'),
    ];
    const goal = covers(security, USUAL_GOAL_BITS)
      ? [upright(USUAL_GOAL_BITS), text('128 bits', across(USUAL_GOAL_BITS) + 4, 38, 'start')]
      : [];
    this.#root.replaceChildren(
      svg(
        'svg',
        { width, height, 'aria-hidden': 'true' },
        svg('g', { class: 'grid' }, ...grid),
        svg('g', { class: 'goal' }, ...goal),
        // The few standard schemes go last, so that the many research sets do not cover them.
        ...visible.filter(({ status }) => status !== 'standard').map(shape),
        ...visible.filter(({ status }) => status === 'standard').map(shape),
        ...visible.flatMap((point) => landmark(point, width)),
        this.#highlight,
      ),
    );
    this.#choose(visible.find(({ name }) => name === this.#chosen));
  }

  #choose(point: Point | undefined): void {
    this.#chosen = point?.name;
    const reading = point ? this.#describe(point) : this.#hint;
    // Writing the same text again would have a screen reader repeat it.
    if (this.#readout.textContent !== reading) this.#readout.textContent = reading;
    this.#highlight.replaceChildren();
    this.#root.classList.toggle('exploring', point !== undefined);
    if (!point) return;
    const { name, x, y } = point;
    const leftward = x > this.#root.clientWidth / 2;
    this.#highlight.append(
      svg('circle', { cx: x, cy: y, r: 11 }),
      text(name, x + (leftward ? 10 : -10), y - 18, leftward ? 'end' : 'start'),
    );
  }

  #pick(point: Point | undefined): void {
    this.#choose(point);
    if (point) this.onPick?.(point.name);
  }

  #describe({ name, status, bytes, bits, note = '' }: Point): string {
    const security = `${Math.floor(bits)} bits of ${this.#plot.attacker} security`;
    return `${name} (${status}): ${formatBytes(bytes)}, ${security}. ${note}`.trim();
  }

  #nearest({ clientX, clientY }: PointerEvent): Point | undefined {
    const { left, top } = this.#root.getBoundingClientRect();
    const distance = ({ x, y }: Point): number => Math.hypot(left + x - clientX, top + y - clientY);
    return this.#points
      .filter((point) => point.inView && distance(point) <= POINTER_REACH)
      .sort((a, b) => distance(a) - distance(b))[0];
  }

  #step(event: KeyboardEvent): void {
    const step = KEY_STEPS[event.key];
    if (!step || event.altKey || event.metaKey) return;
    event.preventDefault();
    const current = this.#points.findIndex(({ name }) => name === this.#chosen);
    this.#pick(this.#points.at(current < 0 ? 0 : (current + step) % this.#points.length));
  }
}

function covers(axis: Axis, value: number): boolean {
  return Math.abs(axis.place(value) - 0.5) <= 0.5;
}

function stretch(axis: Axis, from: number, to: number): (value: number) => number {
  return (value) => from + (to - from) * axis.place(value);
}

function text(content: string, x: number, y: number, anchor: string): SVGElement {
  return svg('text', { x, y, 'text-anchor': anchor }, content);
}

/** Near an edge, a label runs inward. */
function landmark({ label, tone, x, y }: Point, width: number): SVGElement[] {
  if (!label) return [];
  const anchor = x < 130 ? 'start' : x > width - 80 ? 'end' : 'middle';
  const content = text(label.text, x, y + 4 + 17 * label.side, anchor);
  return [svg('g', { class: `landmark ${tone}` }, content)];
}

function shape({ tone, status, x, y }: Point): SVGElement {
  const transform = `translate(${x} ${y})`;
  return svg('path', { class: `mark ${tone}`, d: SHAPES[status], transform });
}
