// The Design view's form: a set to start from, and its numbers.
import type { CustomParameters } from 'lattice-kem/analysis';
import { allGroups } from '../../../src/families/catalog.js';
import { ETAS, RING_DEGREES } from '../../../src/families/limits.js';
import { byId, html } from '../dom.js';

type Kind = CustomParameters['kind'];

const LABELS = {
  n: 'Dimension n',
  q: 'Modulus q',
  etaSecret: 'Secret noise η',
  etaError: 'Error noise η',
  t: 'Levels t kept of v',
  eta: 'Noise η',
  du: 'Bits kept of u',
  dv: 'Bits kept of v',
  bitsPerEntry: 'Key bits per entry',
  noise: 'Weights of 0, ±1, ±2, …',
};
type Field = keyof typeof LABELS;

const FIELDS: Record<Kind, readonly Field[]> = {
  ring: ['n', 'q', 'etaSecret', 'etaError', 't'],
  e8: ['n', 'q', 'eta', 'du', 'dv'],
  frodo: ['n', 'q', 'bitsPerEntry', 'noise'],
  frodokem: ['n', 'q', 'bitsPerEntry', 'noise'],
};

/** Numbers that the kernels can run, which a ring's fields offer as suggestions. */
const SUGGESTIONS: Partial<Record<Field, readonly number[]>> = {
  n: RING_DEGREES.ring,
  q: [769, 1153, 1409, 1601, 2017, 2689, 3329, 7681, 12289],
  etaSecret: ETAS,
  etaError: ETAS,
  eta: ETAS,
  t: [2, 4, 8, 16, 32],
};

/** The papers' sets fail too rarely to see. These do so a few times in a hundred. */
const WEAKENED: Record<string, CustomParameters> = {
  'NewHope, weakened': { kind: 'ring', n: 512, q: 1601, etaSecret: 8, etaError: 10, t: 8 },
  'AKCN-E8, weakened': { kind: 'e8', n: 512, q: 1601, eta: 10, du: 9, dv: 3 },
  'Frodo, weakened': { kind: 'frodo', n: 64, q: 2048, bitsPerEntry: 4, noise: [88, 61, 20, 3] },
};

const OPENING_SET = 'NewHope-512-CPA';

/** A set's own fields alone, each given by `read`. */
function parametersOf(kind: Kind, read: (field: Field) => unknown): CustomParameters {
  const entries = FIELDS[kind].map((field) => [field, read(field)]);
  return { kind, ...Object.fromEntries(entries) };
}

/** The named sets that custom parameters can describe, by group and by their first scheme's name. */
function startingSets(): [label: string, sets: [string, CustomParameters][]][] {
  const papers = allGroups().map(({ label, sets }): [string, [string, CustomParameters][]] => [
    label,
    sets.flatMap(({ schemes: [scheme], lattice }): [string, CustomParameters][] => {
      if (!scheme || lattice.kind === 'module' || lattice.kind === 'reconciliation') return [];
      return [[scheme.name, parametersOf(lattice.kind, (field) => Reflect.get(lattice, field))]];
    }),
  ]);
  return [...papers.filter(([, sets]) => sets.length), ['Made to fail', Object.entries(WEAKENED)]];
}

export interface DesignFields {
  start(): { name: string; parameters: CustomParameters };
  current(): CustomParameters;
  /** Shows the fields of the starting set's kind, and gives its numbers to all or to the empty ones. */
  fill(which: 'all' | 'empty'): void;
}

export function createFields(select: HTMLSelectElement): DesignFields {
  const groups = startingSets();
  const sets = new Map(groups.flatMap(([, members]) => members));
  for (const [label, members] of groups) {
    const options = members.map(([name]) => new Option(name, name, name === OPENING_SET));
    select.append(html('optgroup', { label }, ...options));
  }
  for (const [field, label] of Object.entries(LABELS)) {
    const inputmode = field === 'noise' ? 'text' : 'numeric';
    const input = html('input', { id: `design-${field}`, name: field, type: 'text', inputmode });
    const values = SUGGESTIONS[field as Field] ?? [];
    const list = html(
      'datalist',
      { id: `${field}-list` },
      ...values.map((x) => new Option(`${x}`)),
    );
    byId('design-fields').append(html('label', { class: `field-${field}` }, label, input), list);
  }

  const inputOf = (field: string) => byId<HTMLInputElement>(`design-${field}`);
  const start = () => ({
    name: select.value,
    parameters: sets.get(select.value) as CustomParameters,
  });
  /** What is not a number is passed on as text, for the library's error to quote. */
  const numberOr = (text: string) => (text.trim() && !Number.isNaN(+text) ? +text : text);

  return {
    start,
    current: () =>
      parametersOf(start().parameters.kind, (field) => {
        const { value } = inputOf(field);
        return field === 'noise'
          ? value
              .trim()
              .split(/[\s,]+/)
              .map(numberOr)
          : numberOr(value);
      }),
    fill(which) {
      const { parameters } = start();
      const isRing = parameters.kind === 'ring' || parameters.kind === 'e8';
      for (const field of Object.keys(LABELS)) {
        const input = inputOf(field);
        input.disabled = !(field in parameters);
        (input.parentElement as HTMLElement).hidden = input.disabled;
        input.setAttribute('list', isRing ? `${field}-list` : '');
        if (which === 'all' || !input.value) {
          input.value = [Reflect.get(parameters, field) ?? ''].flat().join(', ');
        }
      }
    },
  };
}
