export { ApiServer, startApiServer } from './api-server.js';
export type { Answer } from './client.js';
export { crdsFor, providerCrds } from './crds.js';
export { type Daemon, eventually, program, startDaemon } from './programs.js';
