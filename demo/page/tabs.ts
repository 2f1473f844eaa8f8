import { byId } from './dom.js';

/**
 * Shows the view that the address names, so that links and the back button work. Each view is
 * started when it is first shown.
 */
export function startTabs(views: Record<string, () => void>): void {
  const names = Object.keys(views);
  const started = new Set<string>();

  function show(): void {
    const current = names.find((name) => location.hash === `#${name}`) ?? names[0];
    for (const [name, start] of Object.entries(views)) {
      byId(`${name}-view`).hidden = name !== current;
      byId(`${name}-tab`).setAttribute('aria-current', name === current ? 'page' : 'false');
      if (name !== current || started.has(name)) continue;
      started.add(name);
      start();
    }
  }

  addEventListener('hashchange', show);
  show();
}
