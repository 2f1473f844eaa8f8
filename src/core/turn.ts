/**
 * Resolves once the event loop has turned. It uses a message, because a hidden tab holds timers back
 * and a test may fake them. The builds for Node and for edge runtimes have files of their own.
 */
export function nextTurn(_onIdle: () => void): Promise<void> {
  return new Promise((resolve) => {
    const { port1, port2 } = new MessageChannel();
    port1.onmessage = () => resolve(port1.close());
    port2.postMessage(0);
  });
}
