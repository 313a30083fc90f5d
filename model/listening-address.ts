/** Reads `PORT` or `HOST:PORT`. With no host it is loopback. */
export function listeningAddress(text: string): { host: string; port: number } | undefined {
  const [, name = 'localhost', digits] = /^(?:\[?(.+?)\]?:)?(\d{1,5})$/.exec(text) ?? [];
  const port = Number(digits);
  return port >= 1 && port <= 65_535 ? { host: name === 'localhost' ? '127.0.0.1' : name, port } : undefined;
}
