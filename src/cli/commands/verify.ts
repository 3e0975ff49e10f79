import type { RegisterCommand } from '../io.js';

export const registerVerify: RegisterCommand = () => undefined;
