import type { RegisterCommand } from '../io.js';

export const registerRender: RegisterCommand = () => undefined;
