import type { RegisterCommand } from '../io.js';

export const registerSynth: RegisterCommand = () => undefined;
