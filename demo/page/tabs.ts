// The address is `#view?choices`, so that links, reloading and the back button restore a view.
import { allSchemes } from '../../src/families/catalog.js';
import { byId } from './dom.js';

export interface View {
  /** The choices that belong in the address. */
  form?: HTMLFormElement;
  /** Called after the address has set the form, at first and whenever it names other choices. */
  restored?(): void;
}

type Control = HTMLInputElement | HTMLSelectElement;

function choicesOf(form: HTMLFormElement): string {
  const choices = new URLSearchParams([...new FormData(form)] as string[][]);
  // A group with nothing ticked must differ from one that is left out, which has its defaults.
  for (const { name } of form.querySelectorAll<Control>('[type=checkbox]')) {
    if (!choices.has(name)) choices.set(name, '');
  }
  return String(choices);
}

/** A scheme has the same names here as in `loadKem`, which ignores case and knows aliases. */
function means(word: string, value: string): boolean {
  const aliases = allSchemes.find(({ name }) => name === value)?.aliases ?? [];
  return [value, ...aliases].some((name) => name.toLowerCase() === word.toLowerCase());
}

/** What is left out takes its default. So does a word that is no choice here, and those are returned. */
function restore(form: HTMLFormElement, choices: URLSearchParams): string[] {
  form.reset();
  const controls = [...form.querySelectorAll<Control>('[name]')];
  const unknown: string[] = [];
  for (const box of form.querySelectorAll<HTMLInputElement>('[type=checkbox]')) {
    if (choices.has(box.name)) box.checked = false;
  }
  for (const [name, word] of choices) {
    const group = controls.filter((control) => control.name === name);
    const [control] = group;
    if (control instanceof HTMLSelectElement) {
      const option = [...control.options].find(({ value }) => means(word, value));
      if (option) option.selected = true;
      else unknown.push(word);
    } else if (control?.type === 'checkbox' || control?.type === 'radio') {
      const box = group.find(({ value }) => means(word, value)) as HTMLInputElement | undefined;
      if (box) box.checked = true;
      else unknown.push(word);
    } else if (control) control.value = word;
  }
  return unknown.filter(Boolean);
}

function showUnknown(words: readonly string[]): void {
  const notice = byId('address-notice');
  const list = words.map((word) => `“${word.slice(0, 60)}”`).join(', ');
  notice.textContent =
    list && `The address names ${list}, which this page does not know and has left out.`;
}

/** Shows the view that the address names. Each view is started when it is first shown. */
export function startTabs(starters: Record<string, () => View>): void {
  const names = Object.keys(starters);
  const views = new Map<string, View>();
  const tabOf = (name: string) => byId<HTMLAnchorElement>(`${name}-tab`);

  function start(name: string): View {
    const view = (starters[name] as () => View)();
    const { form } = view;
    // Added after the view's own listeners, which may change other controls.
    form?.addEventListener('change', () => {
      showUnknown([]);
      tabOf(name).hash = `${name}?${choicesOf(form)}`;
      if (!byId(`${name}-view`).hidden) history.replaceState(null, '', tabOf(name).href);
    });
    views.set(name, view);
    return view;
  }

  function show(): void {
    const [named = '', query = ''] = location.hash.slice(1).split('?');
    const known = names.find((name) => means(named, name));
    const current = known ?? (names[0] as string);
    const unknown = known || !named ? [] : [named];
    showUnknown(unknown);
    for (const name of names) {
      byId(`${name}-view`).hidden = name !== current;
      tabOf(name).setAttribute('aria-current', name === current ? 'page' : 'false');
    }
    const address = `#${current}${query && `?${query}`}`;
    if (views.has(current) && tabOf(current).hash === address) return;
    const { form, restored } = views.get(current) ?? start(current);
    tabOf(current).hash = address;
    if (form) showUnknown([...unknown, ...restore(form, new URLSearchParams(query))]);
    restored?.();
  }

  addEventListener('hashchange', show);
  show();
}
