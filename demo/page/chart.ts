// Bandwidth against security, as a scatter plot that a pointer or the arrow keys can explore.
import type { Scheme } from '../common/families.js';
import { formatBytes } from '../common/format.js';
import { type Axis, bandwidthAxis, securityAxis } from './axes.js';
import { keepInside, overlap, placeLabels, type Spot, text } from './chart-labels.js';
import { svg } from './dom.js';

export type Attacker = 'classical' | 'quantum';

export interface Mark {
  name: string;
  status: Scheme['status'];
  /** Classes that colour it. */
  tone: string;
  bytes: number;
  bits: number;
  /** Written beside it: above (-1) or below (1) if there is room. */
  label?: { text: string; side: -1 | 1 } | undefined;
  /** Said of it when it is pointed at. */
  note?: string;
}

export interface Plot {
  marks: readonly Mark[];
  attacker: Attacker;
  /** Points that the axes cover besides the marks. */
  frame?: readonly Pick<Mark, 'bytes' | 'bits'>[];
  /** The name of the mark that is ringed whenever the pointer is on no other. */
  picked?: string | undefined;
  /** Magnifies both axes around the picked mark, or else around the middle one. */
  zoom?: number;
}

interface Point extends Mark, Spot {
  inView: boolean;
}

/** In rem, since it makes room for text. */
const PADDING = { left: 3.25, right: 0.875, top: 1.625, bottom: 2.75 };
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
  readonly #highlight = svg('g', { class: 'highlight' }) as SVGGElement;
  #plot: Plot = { marks: [], attacker: 'quantum' };
  /** In order of security. */
  #points: Point[] = [];
  #picked: string | undefined;

  constructor(root: HTMLElement, readout: HTMLElement) {
    this.#root = root;
    this.#readout = readout;
    this.#hint = readout.textContent ?? '';
    root.tabIndex = 0;
    new ResizeObserver(() => this.#draw()).observe(root);
    root.addEventListener('pointermove', (event) => {
      if (event.pointerType !== 'touch') this.#ring(this.#nearest(event));
    });
    root.addEventListener('pointerleave', () => this.#ring());
    // A touch that turns into scrolling makes no click.
    root.addEventListener('click', (event) => this.#pick(this.#nearest(event)));
    root.addEventListener('keydown', (event) => this.#step(event));
  }

  show(plot: Plot): void {
    this.#plot = plot;
    this.#picked = plot.picked ?? this.#picked;
    this.#draw();
  }

  #axes(): [security: Axis, bandwidth: Axis] {
    const { marks, frame = [], zoom: factor = 1 } = this.#plot;
    const covered = [...marks, ...frame];
    // Always a mark, so that no zoom shows an empty chart.
    const centre =
      marks.find(({ name }) => name === this.#picked) ??
      marks.toSorted((a, b) => a.bits - b.bits)[marks.length >> 1];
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
    const rem = Number.parseFloat(getComputedStyle(document.documentElement).fontSize);
    const [left, right] = [rem * PADDING.left, width - rem * PADDING.right];
    const [top, bottom] = [rem * PADDING.top, height - rem * PADDING.bottom];
    const across = stretch(security, left, right);
    const up = stretch(bandwidth, bottom, top);
    this.#points = marks
      .map((mark) => ({
        ...mark,
        x: across(mark.bits),
        y: up(mark.bytes),
        inView: covers(security, mark.bits) && covers(bandwidth, mark.bytes),
      }))
      .sort((a, b) => a.x - b.x || b.y - a.y);
    const visible = this.#points.filter(({ inView }) => inView);

    const upright = (bits: number) => svg('path', { d: `M${across(bits)} ${top}V${bottom}` });
    const grid = [
      ...security.ticks.flatMap((bits) => [
        upright(bits),
        text(String(bits), across(bits), bottom + 1.1 * rem, 'middle'),
      ]),
      ...bandwidth.ticks.flatMap((bytes) => [
        svg('path', { d: `M${left} ${up(bytes)}H${right}` }),
        text(`${bytes / 1000} kB`, left - 7, up(bytes) + 4, 'end'),
      ]),
      text('↑ Public key and ciphertext', 0, 0.75 * rem, 'start'),
      text(`Bits of ${attacker} security (core-SVP) →`, right, height - 4, 'end'),
    ];
    const goal = covers(security, USUAL_GOAL_BITS)
      ? [
          upright(USUAL_GOAL_BITS),
          text('128 bits', across(USUAL_GOAL_BITS) + 4, top + 0.75 * rem, 'start'),
        ]
      : [];
    const labels = visible.flatMap((mark) =>
      mark.label
        ? { mark, side: mark.label.side, label: text(mark.label.text, 0, 0, 'start') }
        : [],
    );
    for (const { label, mark } of labels) label.setAttribute('class', `landmark ${mark.tone}`);
    this.#highlight.replaceChildren();
    this.#root.replaceChildren(
      svg(
        'svg',
        { width, height, 'aria-hidden': 'true' },
        svg('g', { class: 'grid' }, ...grid),
        svg('g', { class: 'goal' }, ...goal),
        // The few standard schemes go last, so that the many research sets do not cover them.
        ...visible.filter(({ status }) => status !== 'standard').map(shape),
        ...visible.filter(({ status }) => status === 'standard').map(shape),
        ...labels.map(({ label }) => label),
        this.#highlight,
      ),
    );
    for (const label of this.#texts('g text')) keepInside(label, width);
    placeLabels(labels, visible, { x: left, y: top, width: width - left, height: bottom - top });
    this.#ring();
  }

  #texts(selector: string): Iterable<SVGTextElement> {
    return this.#root.querySelectorAll<SVGTextElement>(selector);
  }

  /** Rings and describes the mark under the pointer, or else the picked one. */
  #ring(pointedAt?: Point): void {
    const point = pointedAt ?? this.#points.find((it) => it.inView && it.name === this.#picked);
    const reading = point ? this.#describe(point) : this.#hint;
    // Writing the same text again would have a screen reader repeat it.
    if (this.#readout.textContent !== reading) this.#readout.textContent = reading;
    this.#highlight.replaceChildren();
    const name = point && text(point.name, point.x, point.y - 18, 'middle');
    if (name) {
      this.#highlight.append(svg('circle', { cx: point.x, cy: point.y, r: 11 }), name);
      keepInside(name, this.#root.clientWidth);
    }
    const ringed = this.#highlight.getBBox();
    for (const label of this.#texts('.landmark')) {
      label.classList.toggle('covered', name !== undefined && overlap(label.getBBox(), ringed));
    }
  }

  #pick(point: Point | undefined): void {
    if (!point) return;
    this.#picked = point.name;
    this.#ring();
    this.onPick?.(point.name);
  }

  #describe({ name, status, bytes, bits, note = '' }: Point): string {
    const security = `${Math.floor(bits)} bits of ${this.#plot.attacker} security`;
    return `${name} (${status}): ${formatBytes(bytes)}, ${security}. ${note}`.trim();
  }

  #nearest({ clientX, clientY }: MouseEvent): Point | undefined {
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
    const current = this.#points.findIndex(({ name }) => name === this.#picked);
    this.#pick(this.#points.at(current < 0 ? 0 : (current + step) % this.#points.length));
  }
}

function covers(axis: Axis, value: number): boolean {
  return Math.abs(axis.place(value) - 0.5) <= 0.5;
}

function stretch(axis: Axis, from: number, to: number): (value: number) => number {
  return (value) => from + (to - from) * axis.place(value);
}

function shape({ tone, status, x, y }: Point): SVGElement {
  const transform = `translate(${x} ${y})`;
  return svg('path', { class: `mark ${tone}`, d: SHAPES[status], transform });
}
