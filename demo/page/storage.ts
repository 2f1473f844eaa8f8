// What a tab keeps across a reload. A browser may refuse storage, and the page must work without it.

/**
 * Gives the text that was kept under `key`, and keeps the result of `read` when the page is left.
 * Gives `null` if there is none, and `undefined` if the browser refuses storage.
 */
export function keepAcrossReload(key: string, read: () => string): string | null | undefined {
  addEventListener('pagehide', () => {
    try {
      sessionStorage.setItem(key, read());
    } catch {
      // The page is going away, so there is nobody left to tell.
    }
  });
  try {
    const kept = sessionStorage.getItem(key);
    // Some browsers let a page read its storage, but not write to it.
    sessionStorage.setItem('writable', '');
    return kept;
  } catch {
    return undefined;
  }
}
