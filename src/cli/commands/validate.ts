import type { RegisterCommand } from '../io.js';

export const registerValidate: RegisterCommand = () => undefined;
