import type { RegisterCommand } from '../io.js';

export const registerDiff: RegisterCommand = () => undefined;
