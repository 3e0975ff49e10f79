import { once } from 'node:events';
import { createServer } from 'node:http';
import type { AddressInfo } from 'node:net';
import type { TestProject } from 'vitest/node';
import type { Plane } from './plane.js';
import { startPlane } from './start.js';

declare module 'vitest' {
  interface ProvidedContext {
    /** Answers with the folder of the shared control plane. */
    sharedPlaneUrl: string;
  }
}

/** Starts the shared control plane when a test file first asks for it, and ends it after the last file. */
export default async function setup(project: TestProject): Promise<() => Promise<void>> {
  let plane: Promise<Plane> | undefined;
  const server = createServer((_, response) => {
    (plane ??= startPlane({ remote: true })).then(
      ({ folder }) => response.end(folder),
      (error) => response.writeHead(500).end(String(error)),
    );
  });
  await once(server.listen(0, '127.0.0.1'), 'listening');
  project.provide('sharedPlaneUrl', `http://127.0.0.1:${(server.address() as AddressInfo).port}`);
  return async () => {
    server.close();
    await (await plane?.catch(() => undefined))?.stop();
  };
}
