import type { RegisterCommand } from '../io.js';

export const registerCatalog: RegisterCommand = () => undefined;
