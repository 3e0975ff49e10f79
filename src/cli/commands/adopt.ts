import type { RegisterCommand } from '../io.js';

export const registerAdopt: RegisterCommand = () => undefined;
