// The address is `#view?choices`, so that links, reloading and the back button restore a view.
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

/** What is left out, or is no choice of its control's, takes its default. */
function restore(form: HTMLFormElement, choices: URLSearchParams): void {
  form.reset();
  for (const control of form.querySelectorAll<Control>('[name]')) {
    const values = choices.getAll(control.name);
    const [value] = values;
    if (value === undefined) continue;
    if (control instanceof HTMLSelectElement) {
      if ([...control.options].some((option) => option.value === value)) control.value = value;
    } else if (control.type === 'checkbox') control.checked = values.includes(control.value);
    else if (control.type === 'radio') control.checked ||= value === control.value;
    else control.value = value;
  }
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
      tabOf(name).hash = `${name}?${choicesOf(form)}`;
      if (!byId(`${name}-view`).hidden) history.replaceState(null, '', tabOf(name).href);
    });
    views.set(name, view);
    return view;
  }

  function show(): void {
    const [named, query = ''] = location.hash.slice(1).split('?');
    const current = names.find((name) => name === named) ?? (names[0] as string);
    for (const name of names) {
      byId(`${name}-view`).hidden = name !== current;
      tabOf(name).setAttribute('aria-current', name === current ? 'page' : 'false');
    }
    const address = `#${current}${query && `?${query}`}`;
    if (views.has(current) && tabOf(current).hash === address) return;
    const { form, restored } = views.get(current) ?? start(current);
    tabOf(current).hash = address;
    if (form) restore(form, new URLSearchParams(query));
    restored?.();
  }

  addEventListener('hashchange', show);
  show();
}
