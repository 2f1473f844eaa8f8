// Every string reaches the page as a text node or an attribute, never as markup.
import { fromHex } from '../common/format.js';
import { keepAcrossReload } from './storage.js';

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

/** The server's public key, as it wrote it into the page. */
export function pinnedKey(): Uint8Array<ArrayBuffer> {
  return fromHex(byId<HTMLMetaElement>('pinned-key').content);
}

/** Changes a control as a user would, so that its form and the address follow. */
export function setChoice(control: HTMLInputElement, value: string): void {
  control.value = value;
  control.dispatchEvent(new Event('change', { bubbles: true }));
}

/** Keeps what is typed into a field across a reload of its tab. */
export function keepDraft(field: HTMLInputElement | HTMLTextAreaElement): void {
  field.value = keepAcrossReload(field.id, () => field.value) ?? field.value;
}

export function showProgress(id: string, done: number, total: number): void {
  const bar = byId<HTMLProgressElement>(id);
  bar.hidden = done === total;
  bar.max = total || 1;
  bar.value = done;
}
