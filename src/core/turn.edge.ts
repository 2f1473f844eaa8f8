/**
 * An edge runtime cancels a request's timers and messages when the request ends, so a queue that
 * all requests share must never wait for one. Its clock stands still during work in any case.
 */
export async function nextTurn(): Promise<void> {}
