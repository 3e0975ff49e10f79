import type { RegisterCommand } from '../io.js';

export const registerInit: RegisterCommand = () => undefined;
