// How the page tells a busy worker something. Such a worker hears no message, and shared memory
// needs special headers. But it can read an object URL, and the page can revoke one.

const LEAST_PAUSE_MS = 15;
const MOST_PAUSE_MS = 150;

/** The page revokes the `bits` that are set in a number, and then `done`. */
export interface Slip {
  bits: string[];
  done: string;
}

export function newUrl(): string {
  return URL.createObjectURL(new Blob(["go on"]));
}

export function isRevoked(url: string): boolean {
  const request = new XMLHttpRequest();
  try {
    request.open("GET", url, false);
    request.send();
    return request.status !== 200;
  } catch {
    return true;
  }
}

let unchanging: Int32Array | undefined;

function pause(ms: number): void {
  try {
    unchanging ??= new Int32Array(
      new WebAssembly.Memory({ initial: 1, maximum: 1, shared: true }).buffer,
    );
    Atomics.wait(unchanging, 0, 0, ms);
  } catch {
    // A browser that gives no such memory, even to one thread, cannot sleep.
    for (const end = performance.now() + ms; performance.now() < end;);
  }
}

/** In a worker: hands the page a slip, and waits until it has written a number below `count`. */
export function awaitNumber(count: number, hand: (slip: Slip) => void): number {
  const bits = Array.from({ length: count.toString(2).length }, newUrl);
  const [done, start] = [newUrl(), performance.now()];
  hand({ bits, done });
  while (!isRevoked(done))
    pause(Math.min(MOST_PAUSE_MS, LEAST_PAUSE_MS + (performance.now() - start) / 100));
  const number = bits.reduce((sum, bit, at) => (isRevoked(bit) ? sum + 2 ** at : sum), 0);
  for (const bit of bits) URL.revokeObjectURL(bit);
  return number;
}

export function writeNumber({ bits, done }: Slip, number: number): void {
  for (const url of [...bits.filter((_, at) => (number >> at) & 1), done]) URL.revokeObjectURL(url);
}
