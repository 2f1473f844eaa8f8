// Every string reaches the page as a text node or an attribute, never as markup.

type Attributes = Record<string, string | number>;
type Child = Node | string;

export function byId<Type extends HTMLElement = HTMLElement>(id: string): Type {
  const found = document.getElementById(id);
  if (!found) throw new Error(`The page has no element "${id}".`);
  return found as Type;
}

export function setText(id: string, text: string): void {
  byId(id).textContent = text;
}

function fill<Type extends Element>(node: Type, attributes: Attributes, children: Child[]): Type {
  for (const [name, value] of Object.entries(attributes)) node.setAttribute(name, String(value));
  node.append(...children);
  return node;
}

export function html<Tag extends keyof HTMLElementTagNameMap>(
  tag: Tag,
  attributes: Attributes = {},
  ...children: Child[]
): HTMLElementTagNameMap[Tag] {
  return fill(document.createElement(tag), attributes, children);
}

export function svg(tag: string, attributes: Attributes = {}, ...children: Child[]): SVGElement {
  return fill(document.createElementNS('http://www.w3.org/2000/svg', tag), attributes, children);
}

export function socketUrl(path: string): string {
  return `ws://${location.host}${path}`;
}

const LONGEST_LOG = 200;

/** Lets the keyboard scroll a list, and shows its end when its view comes back from hiding. */
export function prepareLog(list: HTMLElement): void {
  list.tabIndex = 0;
  new ResizeObserver(() => list.scrollTo(0, list.scrollHeight)).observe(list);
}

/** Adds to a scrolling list, drops its oldest entries, and follows along unless it was scrolled up. */
export function appendToLog(list: HTMLElement, entry: HTMLElement): void {
  const following = list.scrollHeight - list.scrollTop - list.clientHeight < 40;
  list.append(entry);
  if (list.childElementCount > LONGEST_LOG) list.firstElementChild?.remove();
  if (following) list.scrollTop = list.scrollHeight;
}
