// The Design view's form: a set to start from, and its numbers.
import type { CustomParameters } from 'lattice-kem/analysis';
import { deviationOf, symmetricLaw } from '../../../src/analysis/law.js';
import { readNumber, readNumbers } from '../../../src/analysis/typed-numbers.js';
import { ETAS, RING_DEGREES } from '../../../src/families/limits.js';
import { byId, html } from '../dom.js';
import { type Start, startingGroups } from './starts.js';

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
  q: [769, 1153, 1409, 1601, 2017, 2689, 3329, 7681, 12289],
  etaSecret: ETAS,
  etaError: ETAS,
  eta: ETAS,
  t: [2, 4, 8, 16, 32],
};

function suggestions(kind: Kind, field: Field): readonly number[] {
  if (kind !== 'ring' && kind !== 'e8') return [];
  return field === 'n' ? RING_DEGREES[kind] : (SUGGESTIONS[field] ?? []);
}

const OPENING_SET = 'NewHope-512-CPA';
const LEAST_SIGMA = 0.1;

const inputOf = (field: string) => byId<HTMLInputElement>(`design-${field}`);
const textOf = (value: unknown): string => [value ?? ''].flat().join(', ');
const deviation = (weights: readonly number[]): number => deviationOf(symmetricLaw(weights));

/**
 * A set of the start's kind, with each field given by `read`. The papers rate Frodo by a Gaussian
 * that is a little narrower than its noise, so other weights get one that is narrower in proportion.
 */
function setLike(start: CustomParameters, read: (field: Field) => unknown): CustomParameters {
  const entries = FIELDS[start.kind].map((field) => [field, read(field)]);
  const set = { kind: start.kind, ...Object.fromEntries(entries) };
  if (!('sigma' in start) || !start.sigma) return set;
  const sigma = start.sigma * (deviation(set.noise) / deviation(start.noise));
  return sigma >= LEAST_SIGMA ? { ...set, sigma } : set;
}

/** Names a set by the fields in which it differs from the start. */
export function describeChanges(start: CustomParameters, set: CustomParameters): string {
  const valueIn = (parameters: object, field: Field) => textOf(Reflect.get(parameters, field));
  return FIELDS[set.kind]
    .filter((field) => valueIn(set, field) !== valueIn(start, field))
    .map((field) => `${LABELS[field]} = ${valueIn(set, field)}`)
    .join('; ');
}

/**
 * Marks the field that one of the library's messages starts with, and no other. Gives the message
 * with that field's label in the place of its name.
 */
export function markField(message = ''): string {
  const [first = ''] = message.split(' ');
  for (const field of Object.keys(LABELS)) {
    inputOf(field).ariaInvalid = String(field === first);
    inputOf(field).setAttribute('aria-describedby', field === first ? 'design-status' : '');
  }
  if (!Object.hasOwn(LABELS, first)) return message;
  const rest = message.slice(first.length).replace('got ""', 'but is empty');
  return `“${LABELS[first as Field]}”${rest}.`;
}

export interface DesignFields {
  start(): Start;
  /** Reads the form, and writes each number back as it was understood. */
  read(): CustomParameters;
  /** Shows the fields of the starting set's kind, and gives its numbers to all or to the empty ones. */
  fill(which: 'all' | 'empty'): void;
}

export function createFields(select: HTMLSelectElement): DesignFields {
  const groups = startingGroups();
  for (const { label, starts } of groups) {
    const options = starts.map(({ name }) => new Option(name, name, name === OPENING_SET));
    select.append(html('optgroup', { label }, ...options));
  }
  for (const [field, label] of Object.entries(LABELS)) {
    const inputmode = field === 'noise' ? 'text' : 'numeric';
    const list = `${field}-list`;
    const input = html('input', {
      id: `design-${field}`,
      name: field,
      type: 'text',
      inputmode,
      list,
    });
    byId('design-fields').append(
      html('label', { class: `field-${field}` }, label, input),
      html('datalist', { id: list }),
    );
  }

  function start(): Start {
    const chosen = groups.flatMap(({ starts }) => starts)[select.selectedIndex] as Start;
    const { parameters } = chosen;
    return {
      ...chosen,
      parameters: setLike(parameters, (field) => Reflect.get(parameters, field)),
    };
  }

  return {
    start,
    read: () =>
      setLike(start().parameters, (field) => {
        const input = inputOf(field);
        const value = field === 'noise' ? readNumbers(input.value) : readNumber(input.value);
        if ([value].flat().every(Number.isFinite)) input.value = textOf(value);
        return value;
      }),
    fill(which) {
      const { parameters } = start();
      for (const field of Object.keys(LABELS) as Field[]) {
        const input = inputOf(field);
        input.disabled = !(field in parameters);
        (input.parentElement as HTMLElement).hidden = input.disabled;
        const options = suggestions(parameters.kind, field).map((value) => new Option(`${value}`));
        byId(`${field}-list`).replaceChildren(...options);
        if (which === 'all' || !input.value) input.value = textOf(Reflect.get(parameters, field));
      }
    },
  };
}
