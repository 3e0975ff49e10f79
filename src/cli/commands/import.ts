import type { RegisterCommand } from '../io.js';

export const registerImport: RegisterCommand = () => undefined;
