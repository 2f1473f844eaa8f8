import { cautionFor } from '../../common/cautions.js';
import { families, type Scheme } from '../../common/families.js';
import { OPENING_SCHEME } from '../../common/kems.js';
import { html } from '../dom.js';

const STATUS_NOTES: Record<Scheme['status'], string> = {
  standard: 'From a standard or a draft of one.',
  research: 'From a paper, for study.',
  insecure: 'Meant to be broken: never protect anything with it.',
};

export interface Picker {
  chosen(): Scheme;
  showFacts(): void;
}

/** Fills `select` with every scheme. `facts` is where the chosen one is described. */
export function createPicker(select: HTMLSelectElement, facts: HTMLElement): Picker {
  const choices = families.flatMap((family) =>
    family.members.map((scheme) => ({ family, scheme })),
  );
  for (const { label, members } of families) {
    const options = members.map(
      ({ name, status }) => new Option(`${name} · ${status}`, name, name === OPENING_SCHEME),
    );
    select.append(html('optgroup', { label }, ...options));
  }

  function choice(): (typeof choices)[number] {
    const found = choices[select.selectedIndex];
    if (!found) throw new Error('No scheme is selected.');
    return found;
  }

  function showFacts(): void {
    const { family, scheme } = choice();
    facts.replaceChildren(
      html('span', { class: `badge ${scheme.status}` }, scheme.status),
      ' ',
      html('span', { class: 'badge' }, scheme.reusable ? 'reusable key' : 'single-use key'),
      ' ',
      html('span', { class: 'summary' }, `${family.summary} ${STATUS_NOTES[scheme.status]}`),
      ' ',
      html('span', { class: 'caution' }, cautionFor(scheme, family)),
    );
  }

  return { chosen: () => choice().scheme, showFacts };
}
